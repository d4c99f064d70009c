"""The most that one page may ask of us. docs/limits.md explains each figure."""

PAGE_BYTES = 50 * 2**20
DOWNLOAD_BYTES = 2 * 2**30
SLOWEST_DOWNLOAD = 1000  # bytes a second, over the time of --page-timeout
NESTING = 1000
REDIRECTS = 20
LONGEST_WAIT = 15 * 60  # seconds that a site may ask for between two requests
