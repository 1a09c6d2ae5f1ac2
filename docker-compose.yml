# docs/deployment.md explains this file. It needs POSTGRES_PASSWORD and REDIS_PASSWORD: `make .env` writes them.
name: claimdesk

x-claimdesk: &claimdesk
  build: .
  init: true
  # Any setting may be given there.
  env_file:
    - path: .env
      required: false
  environment: &environment
    CLAIMDESK_DATABASE_URL: postgresql://claimdesk:${POSTGRES_PASSWORD:?run make .env}@postgres/claimdesk
    CLAIMDESK_REDIS_URL: redis://:${REDIS_PASSWORD:?run make .env}@redis:6379/0
    CLAIMDESK_ENGINE: ${CLAIMDESK_ENGINE:-}
    CLAIMDESK_LANGUAGES: ${CLAIMDESK_LANGUAGES:-}
    CLAIMDESK_LOG_FORMAT: ${CLAIMDESK_LOG_FORMAT:-}
    CLAIMDESK_PUBLIC_URL: ${CLAIMDESK_PUBLIC_URL:-http://127.0.0.1:${CLAIMDESK_PORT:-8484}}
  depends_on:
    migrations:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-worker: &worker
  <<: *claimdesk
  restart: unless-stopped
  stop_grace_period: 30s
  volumes:
    - corpus:/corpus:ro
    - models:/models
  healthcheck:
    test: [CMD, claimdesk, status, --worker-here]
    interval: 30s
    timeout: 15s
    start_period: 60s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: claimdesk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run make .env}
    volumes:
      - data:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets the database up listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, claimdesk]
      interval: 3s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?run make .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run make .env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 3s
      retries: 30

  migrations:
    <<: *claimdesk
    command: [migrate]
    depends_on:
      postgres:
        condition: service_healthy

  # Runs the live sources. `docker compose run --rm producer ...` runs any other command.
  producer:
    <<: *claimdesk
    restart: unless-stopped
    command: [produce]
    environment:
      <<: *environment
      MASTODON_TOKEN: ${MASTODON_TOKEN:-}
    volumes:
      - type: bind
        source: ./inbox
        target: /inbox
        read_only: true
        bind:
          create_host_path: false  # Docker would make it as root, so `make .env` does
      - corpus:/corpus
      - models:/models

  detection:
    <<: *worker
    command: [worker, --queue, detection]

  verification:
    <<: *worker
    command: [worker, --queue, verification]

  # These two wait on the network. A desk that uses neither may leave them out.
  research:
    <<: *worker
    command: [worker, --queue, research]

  notifications:
    <<: *worker
    command: [worker, --queue, notifications]
    volumes: []

  # A web search for research, with `--profile searxng`. No port is published.
  searxng:
    image: searxng/searxng:latest
    profiles: [searxng]
    restart: unless-stopped
    environment:
      SEARXNG_SECRET: ${SEARXNG_SECRET:-${REDIS_PASSWORD}}
    configs:
      - source: searxng
        target: /etc/searxng/settings.yml

  dashboard:
    <<: *claimdesk
    restart: unless-stopped
    command: [serve, --host, 0.0.0.0, --port, "8484"]
    volumes:
      - corpus:/corpus:ro
    ports:
      - 127.0.0.1:${CLAIMDESK_PORT:-8484}:8484
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8484/health')"]
      interval: 10s
      start_period: 20s

configs:
  searxng:
    content: "{use_default_settings: true, search: {formats: [html, json]}}"

volumes:
  data:
  corpus:
  models:
