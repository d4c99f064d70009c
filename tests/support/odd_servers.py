"""Servers that only a browser forgives, and a certificate authority that only a test trusts."""

import socket
import ssl
import subprocess
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from socketserver import BaseRequestHandler, ThreadingTCPServer

import tlslite
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

PEM, DER = serialization.Encoding.PEM, serialization.Encoding.DER
_RENEGOTIATION_INFO = 0xFF01


class Identity:
    """A key and its certificate. One with an `address` is a server's, any other an authority's."""

    def __init__(self, name, issuer=None, address=None, issuer_at=None, days=1):
        self.key = rsa.generate_private_key(65537, 2048)
        self.name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
        issuer, now = issuer or self, datetime.now(UTC)
        period = now - timedelta(days=9), now + timedelta(days=days)
        builder = x509.CertificateBuilder(
            issuer.name, self.name, self.key.public_key(), x509.random_serial_number(), *period
        ).add_extension(x509.BasicConstraints(not address, None), critical=True)
        if address:
            names = x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))])
            builder = builder.add_extension(names, critical=False)
        if issuer_at:
            place = x509.AccessDescription(
                x509.AuthorityInformationAccessOID.CA_ISSUERS,
                x509.UniformResourceIdentifier(issuer_at),
            )
            builder = builder.add_extension(x509.AuthorityInformationAccess([place]), False)
        self.certificate = builder.sign(issuer.key, hashes.SHA256())
        self.pem = self.certificate.public_bytes(PEM)
        self.key_pem = self.key.private_bytes(
            PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )

    def context(self, folder):
        file = folder / "server.pem"
        file.write_bytes(self.key_pem + self.pem)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(file)
        return context

    def home_that_trusts(self, home):
        """Make a HOME in which Chromium trusts this authority. It also holds it as root.pem."""
        store = home / ".pki" / "nssdb"
        store.mkdir(parents=True)
        (home / "root.pem").write_bytes(self.pem)
        certutil = ["certutil", "-d", f"sql:{store}"]
        subprocess.run([*certutil, "-N", "--empty-password"], check=True)
        added = ["-A", "-n", "test", "-t", "C,,", "-i", home / "root.pem"]
        subprocess.run([*certutil, *added], check=True)
        return home


def without_secure_renegotiation(identity):
    """Wraps a socket in TLS 1.2 as servers spoke it before RFC 5746. OpenSSL cannot."""

    class Connection(tlslite.TLSConnection):
        def _queue_message(self, message):
            return super()._queue_message(outdated(message))

        def _sendMsg(self, message, *more, **options):
            return super()._sendMsg(outdated(message), *more, **options)

    def outdated(message):
        if isinstance(message, tlslite.messages.ServerHello):
            message.extensions = [e for e in message.extensions if e.extType != _RENEGOTIATION_INFO]
        return message

    chain, settings = tlslite.X509CertChain(), tlslite.HandshakeSettings()
    chain.parsePemList(identity.pem.decode())
    key = tlslite.parsePEMKey(identity.key_pem.decode(), private=True)
    settings.maxVersion = (3, 3)

    def wrap(plain):
        connection = Connection(plain)
        connection.handshakeServer(certChain=chain, privateKey=key, settings=settings)
        return connection

    return wrap


class Front(ThreadingTCPServer):
    """Stands before a Site. `alter(request, reply)` gives the bytes to send, or None to hang up.

    Each connection serves one request. With `secure`, which wraps a socket, it speaks TLS; the
    `ssl` module then ends the connection without TLS's closing message.
    """

    daemon_threads = True

    def __init__(self, site, secure=None, alter=lambda request, reply: reply):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.site, self.secure, self.alter = site, secure, alter
        self.url = f"http{'s' * bool(secure)}://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Relay(BaseRequestHandler):
    def handle(self):
        front = self.server
        with suppress(OSError, tlslite.errors.BaseTLSException):
            client = front.secure(self.request) if front.secure else self.request
            try:
                if (request := _request_from(client)) and (reply := self._reply_to(request)):
                    client.sendall(reply)
            finally:
                client.close()

    def _reply_to(self, request):
        host, port = self.server.site.url.removeprefix("http://").split(":")
        with socket.create_connection((host, int(port))) as site:
            site.sendall(request)
            site.shutdown(socket.SHUT_WR)
            reply = site.makefile("rb").read()
        return self.server.alter(request, reply.replace(b"\r\n", b"\r\nConnection: close\r\n", 1))


def _request_from(client):
    data = b""
    while part := client.recv(2**16):
        data += part
        head, ended, body = data.lower().partition(b"\r\n\r\n")
        length = head.partition(b"content-length:")[2].partition(b"\r\n")[0]
        if ended and len(body) >= int(length or 0):
            return bytes(data)
    return None
