"""A connection for each role."""

from tests.support.wire import unique

PASSWORD = "planted-password"
ADMIN_TOKEN = "planted-admin-token"

#: `silent` has not greeted the server, and `outsider` has without its password.
OUTSIDE = {"silent", "outsider"}
NAMELESS = {"visitor", "projector", "operator"}
NAMED = {"stranger", "holder", "player", "removed", "host", "co_organiser"}
INSIDE = NAMELESS | NAMED
ROLES = OUTSIDE | INSIDE
#: These know only the codes that the server shows them. The others were given them.
WITHOUT_CODE = {"visitor", "stranger"}


class Cast(dict):
    """Clients by role. The `classmate` is no role: their work is what the others must not see."""

    def __init__(self, connect):
        self._connect = connect

    def __getattr__(self, role):
        return self[role]

    async def gather(self):
        for role in sorted({*ROLES, "classmate"}):
            await self.enter(role)
        return self

    async def enter(self, role):
        client = self[role] = await self._connect()
        if role in NAMED or role == "classmate":
            await client.hello(unique(role), password=PASSWORD)
        elif role != "silent":
            has_password = role in ("visitor", "projector")
            await client.ok("visit", protocol=1, password=PASSWORD if has_password else None)
        if role == "operator":
            await client.ok("operate", token=ADMIN_TOKEN)
