"""The Celery workers: `celery -A claimdesk_workers worker -Q detection`, or another queue."""
