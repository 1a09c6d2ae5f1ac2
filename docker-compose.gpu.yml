# docker compose -f docker-compose.yml -f docker-compose.gpu.yml up --detach
x-gpu: &gpu
  build:
    context: .
    args:
      TORCH: cuda
  environment:
    CLAIMDESK_DEVICE: cuda
  deploy:
    resources:
      reservations:
        devices:
          - driver: nvidia
            count: all
            capabilities: [gpu]

services:
  postgres:
    # Each worker has up to 16 processes for a GPU, and each of those up to six connections.
    command: [postgres, -c, max_connections=500]
  detection: *gpu
  verification: *gpu
