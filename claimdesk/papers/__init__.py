"""The two papers that Claimdesk implements, with their experiments."""
