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
      # KETTING_HOST is your machine's address. Within its container, the server listens on all.
      - ${KETTING_HOST:-127.0.0.1}:${KETTING_PORT:-8765}:8765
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
        The port is open on ${KETTING_HOST:-127.0.0.1}. With KETTING_HOST=0.0.0.0, other machines can connect.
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

  # Builds and plays a league's entries. It only starts with --profile league.
  worker:
    <<: *service
    profiles: [league]
    build:
      context: .
      args:
        PACKAGES: bubblewrap ${KETTING_COMPILERS:-g++ make default-jdk-headless nodejs}
    entrypoint: [ketting, league, work, --stay]  # as one that ended would be started again
    command: ["${KETTING_LEAGUE:-}"]
    environment:
      KETTING_SERVER: server:8765
      KETTING_NAME:
      KETTING_TOKEN:
    # It is not root and has no capability. docs/docker.md says why the sandbox needs the last three.
    cap_drop: [ALL]
    read_only: true
    tmpfs:
      - /tmp:exec,size=4g
    security_opt:
      - no-new-privileges:true
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
    healthcheck:
      disable: true
    depends_on:
      server:
        condition: service_healthy

volumes:
  games:
  bots:
