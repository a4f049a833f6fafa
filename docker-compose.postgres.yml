# Keeps the data in PostgreSQL, and adds a second registry. Any service can then be scaled.
#
#   # .env
#   COMPOSE_FILE=docker-compose.yml:docker-compose.postgres.yml
#   GEAR_DATABASE=postgresql://gearbus:PASSWORD@db.example.edu/gearbus
#
#   docker compose up --detach --scale inventory=3

x-database: &database
  environment:
    GEAR_DATABASE: ${GEAR_DATABASE:?Set GEAR_DATABASE to the URL of a PostgreSQL database}

services:
  keys:
    <<: *database
    command: [gear, init, --data, /room, --registry, "tcp://registry:7400", --registry, "tcp://registry-2:7400", --web, "http://gateway:7410"]
  registry-2:
    extends: { file: docker-compose.yml, service: registry }
  auth: *database
  inventory: *database
  sharing: *database
  backup: *database
