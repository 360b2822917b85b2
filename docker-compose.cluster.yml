# Identical nodes behind nginx, on PostgreSQL and NATS. See docs/docker.md.
#     docker compose -f docker-compose.cluster.yml up --scale node=5
name: ketting-cluster

x-service: &service
  restart: unless-stopped
  logging:
    driver: local  # which rotates, unlike the default

services:
  nginx:
    <<: *service
    image: nginx:stable-alpine
    ports:
      - ${KETTING_HOST:-127.0.0.1}:${KETTING_PORT:-8765}:8765
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/nginx.conf:ro
    # Its own signal would wait for every websocket to close.
    stop_signal: SIGTERM
    depends_on:
      node:
        condition: service_healthy

  node:
    <<: *service
    build: .
    init: true
    deploy:
      replicas: 3
    environment:
      KETTING_DB: postgresql://ketting@postgres:5432/ketting
      PGPASSWORD: &password ${KETTING_DB_PASSWORD:-ketting}
      KETTING_NATS: nats://nats:4222
      # Docker picks nginx's address from one of these. No node has a published port.
      KETTING_TRUSTED_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
      # Those without a value come from your shell or .env, if they are set there.
      KETTING_PUBLIC_URL:
      KETTING_PASSWORD:
      KETTING_ADMIN_TOKEN:
      KETTING_RETENTION_DAYS:
      KETTING_LIMIT:
    depends_on:
      postgres:
        condition: service_healthy
      nats:
        condition: service_started

  postgres:
    <<: *service
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: ketting
      POSTGRES_PASSWORD: *password
    volumes:
      - games:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which stays closed while a new database is being set up.
      test: [CMD, pg_isready, --quiet, --host, 127.0.0.1, --username, ketting]
      interval: 5s
      start_period: 60s

  nats:
    <<: *service
    image: nats:2-alpine

volumes:
  games:
