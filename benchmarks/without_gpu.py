"""A GPU worker for a host without one: `celery -A without_gpu worker`. Its model process runs torch on the CPU."""

from claimdesk_workers.celery import app

# Only the name "cpu" means ONNX Runtime.
app.conf.claimdesk_gpus = ["cpu:0"]
