x-replica: &replica
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 2m
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment: { HYDRORATE_ARTIFACTS: /models }
  volumes:
    - { type: bind, source: "${HYDRORATE_ARTIFACTS:-./my-models}", target: /models, read_only: true }

services:
  # Each replica takes its health check from the Dockerfile.
  replica-1: *replica
  replica-2: *replica
  proxy:
    image: nginx:1.28-alpine
    entrypoint: [nginx, -e, stderr, -p, /tmp, -c, /etc/hydrorate/nginx.conf]
    user: "101:101"
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ports: ["127.0.0.1:8000:8080"]
    volumes: ["./deploy:/etc/hydrorate:ro"]
    depends_on:
      replica-1: { condition: service_healthy, restart: true }
      replica-2: { condition: service_healthy, restart: true }
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/health"]
      interval: 10s
