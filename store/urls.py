"""Servers' URLs may hold passwords, which must reach no log and no error."""

from urllib.parse import urlsplit

from fracas.engine import FracasError


def public_part(url: str) -> str:
    """The URL without credentials and parameters.

    Raises `FracasError` for one in which a driver could take part of a password for the host.
    """
    scheme, _, rest = url.partition("://")
    credentials, _, place = rest.rpartition("@")
    try:
        if any(character in credentials for character in "/?#@[]"):
            raise ValueError
        for host in urlsplit(f"//{place}").netloc.split(","):
            _ = urlsplit(f"//{host}").port
    except ValueError:
        raise FracasError(
            f"cannot read the {scheme}:// URL: the form is {scheme}://USER:PASSWORD@HOST:PORT,"
            " with any of / ? # @ [ ] in a password percent-encoded"
        ) from None
    return f"{scheme}://{place.partition('?')[0]}"
