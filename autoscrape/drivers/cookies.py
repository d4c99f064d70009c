"""A cookie, in the form in which the browser and the HTTP client trade them."""

from dataclasses import dataclass

_HTTP_ONLY = "#HttpOnly_"


@dataclass(frozen=True)
class Cookie:
    name: str
    value: str
    domain: str  # with a leading dot if subdomains get it too
    path: str
    secure: bool
    http_only: bool
    expires: int  # 0 for a session cookie

    @property
    def place(self) -> tuple[str, str, str]:
        return self.domain, self.path, self.name

    @classmethod
    def from_line(cls, line: str) -> "Cookie":
        """From a line of the Netscape cookie file, which is what libcurl speaks."""
        domain, _, path, secure, expires, name, value = line.split("\t", 6)
        plain = domain.removeprefix(_HTTP_ONLY)
        return cls(name, value, plain, path, secure == "TRUE", plain != domain, int(expires))

    def line(self) -> str:
        domain = _HTTP_ONLY * self.http_only + self.domain
        wide, secure = (str(flag).upper() for flag in (self.domain.startswith("."), self.secure))
        return "\t".join(
            [domain, wide, self.path, secure, str(self.expires), self.name, self.value]
        )
