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
  detection: *gpu
  verification: *gpu
