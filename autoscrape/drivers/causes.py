"""Why a request failed, in plain words, from the names that libcurl and the browsers give."""

import re

# The first that fits counts. These only word a message: what happens next goes by error codes.
_CAUSES = {
    r"renegotiation|UNSAFE_NEGOTIATION": "its way of securing the connection is outdated",
    r"expired|CERT_DATE|not yet valid": "it has run out, or this computer's clock is wrong",
    r"subject name|COMMON_NAME|BAD_CERT_DOMAIN": "it was issued for another site",
    r"revoked": "its issuer has withdrawn it",
    r"issuer|self.signed|AUTHORITY_INVALID|untrusted": "this computer does not know its issuer",
    r"proxy|tunnel": "the proxy cannot be reached, or refuses to connect to it",
    r"resolve|UNKNOWN_HOST": "no server of that name was found",
    r"INTERNET_DISCONNECTED|OFFLINE": "this computer is offline",
    r"failed to connect|CONNECTION_REFUSED|UNREACHABLE": "nothing answers there",
    r"timed.out|TIMEOUT": "it did not answer in time",
    r"encoding|DECODING": "its answer is not packed in the way that it says",
    r"header|HTTP/0\.9|content-length:|larger than|INVALID_\w*RESPONSE": "its answer is malformed",
    r"\bEOF\b|close_notify|empty.re|reset|closed|INTERRUPT": "it dropped the connection",
    r"cert": "it is faulty",
    r"SSL|TLS|schannel": "no secure connection could be agreed on; it may offer only http://",
}


def in_plain_words(detail: str) -> str:
    # libcurl quotes the host's name, which may hold any of our words.
    wording = re.sub(r"[\w-]+(\.[a-z][\w-]*)+", "", detail)
    fitting = (words for sign, words in _CAUSES.items() if re.search(sign, wording, re.IGNORECASE))
    return next(fitting, detail)
