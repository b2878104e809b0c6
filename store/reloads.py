"""Requests that every node reload its content, on PostgreSQL. They are numbered from 1."""

from fracas.store.query import Query


def request() -> Query[int]:
    rows = yield "UPDATE cluster SET reloads = reloads + 1 RETURNING reloads", ()
    return int(rows[0][0])


def pending(node: str) -> Query[int | None]:
    """The latest request, unless this node has answered it."""
    rows = yield (
        "SELECT reloads FROM cluster, nodes WHERE name = $1 AND reloaded < reloads",
        (node,),
    )
    return int(rows[0][0]) if rows else None


def answer(node: str, number: int, refusal: str | None) -> Query[None]:
    yield (
        "UPDATE nodes SET reloaded = $2, reload_refusal = $3 WHERE name = $1",
        (node, number, refusal),
    )


def refusals(number: int) -> Query[dict[str, str] | None]:
    """Why some nodes refused a request, or None while a serving node has yet to answer it."""
    rows = yield "SELECT name, reloaded, reload_refusal FROM nodes WHERE serves_until > now()", ()
    if not rows or any(reloaded < number for _, reloaded, _ in rows):
        return None
    return {name: refusal for name, _, refusal in rows if refusal}
