"""The private stack's account in the console. Its password is made at the first start, and kept in STATE."""
import secrets

from conf.stack.programs import run_command
from conf.stack.stack import PrivateStack

NAME = "admin"


def sign_in_words(stack: PrivateStack) -> str:
    """How to sign in, after making the account if there is none at all."""
    note = stack.state.root / "console-password"

    def stored_hash() -> str:
        return stack.postgres.query(f"SELECT password_hash FROM account WHERE name = '{NAME}'")

    with stack.state.locked():
        if stack.postgres.query("SELECT count(*) FROM account") == "0":
            password = secrets.token_hex(10)
            run_command(stack.build, stack.state, stack.options.env, "account", "add", NAME, "--stdin", given=password)
            note.touch(0o600)
            note.write_text(f"{password}\n")
            stack.state.remember("password_hash", stored_hash())
        # An older STATE has the hash in the note.
        password, _, its_hash = (note.read_text().strip() if note.exists() else "").partition(" ")
        if password and (its_hash or stack.state.recall("password_hash")) == stored_hash():
            return f"sign in as {NAME}, with the password {password}"
        note.unlink(missing_ok=True)
    return "sign in with the password that you set; for a new one: tidings account password NAME"
