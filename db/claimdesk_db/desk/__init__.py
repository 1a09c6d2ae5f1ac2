"""What people read and do on the review desk."""
