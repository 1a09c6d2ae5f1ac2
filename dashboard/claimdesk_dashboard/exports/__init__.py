"""The files that the desk gives out, through its pages, its API and `claimdesk export`. Nothing here needs Flask."""
