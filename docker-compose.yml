# One server, and two bots that play each other. See docs/docker.md.
name: ketting

x-service: &service
  build: .
  init: true
  restart: unless-stopped
  logging:
    driver: local  # which rotates, unlike the default

x-bot: &bot
  <<: *service
  entrypoint: [ketting, bot]
  environment:
    KETTING_SERVER: server:8765
    KETTING_PASSWORD:
  volumes:
    - bots:/data
  healthcheck:
    disable: true  # the image's own is for a server
  depends_on:
    server:
      condition: service_healthy
    welcome:
      condition: service_completed_successfully

services:
  server:
    <<: *service
    ports:
      - ${KETTING_HOST:+${KETTING_HOST}:}${KETTING_PORT:-8765}:8765
    environment:
      # Those without a value come from your shell or .env, if they are set there.
      KETTING_PUBLIC_URL:
      KETTING_PASSWORD:
      KETTING_ADMIN_TOKEN:
      KETTING_TRUSTED_PROXY:
      KETTING_LIMIT:
      KETTING_RETENTION_DAYS:
    volumes:
      - games:/data

  welcome:
    <<: *service
    restart: "no"
    entrypoint: [echo]
    command:
      - |-
        Two bots are about to play. Watch them at ${KETTING_PUBLIC_URL:-http://localhost:${KETTING_PORT:-8765}}
        To play against one yourself, press "Play the computer" on that page, or run:
            docker compose exec server ketting play --bots 1
    healthcheck:
      disable: true
    depends_on:
      server:
        condition: service_healthy

  tick:
    <<: *bot
    command: [easy, --name, Tick, --pace-ms, "${KETTING_DEMO_PACE_MS:-1000}"]

  tock:
    <<: *bot
    command: [easy, --name, Tock, --pace-ms, "${KETTING_DEMO_PACE_MS:-1000}"]

volumes:
  games:
  bots:
