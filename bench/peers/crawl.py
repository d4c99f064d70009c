"""A Scrapy spider that saves every page: crawl.py URL FOLDER CONCURRENCY."""

import hashlib
import sys
from pathlib import Path

import scrapy
from scrapy.crawler import CrawlerProcess

url, folder, concurrency = sys.argv[1:]


class Everything(scrapy.Spider):
    name = "everything"
    start_urls = (url,)

    def parse(self, response):
        Path(folder, f"{hashlib.sha256(response.body).hexdigest()}.html").write_bytes(response.body)
        if b"html" in response.headers["content-type"]:
            hrefs = response.css("a::attr(href)").getall()
            yield from response.follow_all(href for href in hrefs if ":" not in href)


process = CrawlerProcess(
    {
        "CONCURRENT_REQUESTS": int(concurrency),
        "CONCURRENT_REQUESTS_PER_DOMAIN": int(concurrency),
        "DOWNLOAD_DELAY": 0,
        "LOG_LEVEL": "ERROR",
        "TELNETCONSOLE_ENABLED": False,
    }
)
process.crawl(Everything)
process.start()
