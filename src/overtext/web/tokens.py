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

    def admit(self, token: str) -> bool:
        if not any(
            secrets.compare_digest(token.encode(), one.encode()) for one in (self.lasting, *self._unused)
        ):
            return False
        self._unused = [one for one in self._unused if one != token]
        return True
