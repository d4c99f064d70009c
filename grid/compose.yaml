# A Selenium Grid in Docker:  docker compose -f grid/compose.yaml up --scale node=4
# A Grid has no authentication, so its port is open to this machine only, unless GRID_HOST
# names another of its addresses.
name: autoscrape-grid

services:
  hub:
    image: selenium/hub:4.48.0
    ports:
      - "${GRID_HOST:-127.0.0.1}:${GRID_PORT:-4444}:4444"
    environment:
      SE_REJECT_UNSUPPORTED_CAPS: "true"

  node:
    image: selenium/node-chromium:4.48.0
    depends_on: [hub]
    # Chromium crashes on large pages with Docker's default of 64 MB.
    shm_size: 2gb
    deploy:
      replicas: 2
    environment:
      SE_EVENT_BUS_HOST: hub
      SE_NODE_ENABLE_MANAGED_DOWNLOADS: "true"
      # Without this, a node offers its browser's events at an address that only Docker knows.
      SE_NODE_GRID_URL: "http://${GRID_HOST:-127.0.0.1}:${GRID_PORT:-4444}"
      SE_START_VNC: "false"
