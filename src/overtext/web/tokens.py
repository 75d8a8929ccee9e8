"""The secrets in the page's address, which are new for each run of the server."""

import secrets

TOKEN_BYTES = 24


class Tokens:
    def __init__(self) -> None:
        self.lasting = secrets.token_hex(TOKEN_BYTES)
        self._unused: list[str] = []

    def single_use(self) -> str:
        """For the browser that is started, whose command line other users can read while it runs."""
        self._unused.append(secrets.token_hex(TOKEN_BYTES))
        return self._unused[-1]

    def is_lasting(self, token: str) -> bool:
        return _same(token, self.lasting)

    def redeem(self, token: str) -> bool:
        """Whether it is a token for single use, which it no longer is after this."""
        unused, self._unused = self._unused, [one for one in self._unused if not _same(token, one)]
        return len(self._unused) < len(unused)


def _same(token: str, other: str) -> bool:
    return secrets.compare_digest(token.encode(errors="replace"), other.encode())
