# Check a mailbox for unread email
# server is a resource of type imap: {host, port, user, password}. TLS is used unless it has tls: false.
# Returns a list of {sender, subject, date, text}, oldest first, and marks them as read.
# keywords: mail imap inbox new poll trigger watch
# kind: trigger

import email
import email.policy
import imaplib
import ssl

imap = dict


def main(server: imap, folder: str = "INBOX", limit: int = 50):
    if server.get("tls") is False:
        connection = imaplib.IMAP4(server["host"], int(server.get("port") or 143), timeout=60)
    else:
        connection = imaplib.IMAP4_SSL(server["host"], int(server.get("port") or 993), ssl_context=ssl.create_default_context(), timeout=60)
    with connection:
        connection.login(server["user"], server["password"])
        if any(character in folder for character in '"\\\r\n'):
            raise ValueError("A folder's name cannot hold a quote, a backslash or a line break.")
        answer(connection.select(f'"{folder}"'))
        uids = (answer(connection.uid("SEARCH", "UNSEEN"))[0] or b"").decode().split()[:limit]
        messages = [read(answer(connection.uid("FETCH", uid, "(BODY.PEEK[])"))) for uid in uids]
        # Only now, so that a failure above leaves them all for the next run.
        if uids:
            answer(connection.uid("STORE", ",".join(uids), "+FLAGS.SILENT", r"(\Seen)"))
    return messages


def answer(reply):
    status, data = reply
    if status != "OK":
        raise RuntimeError(f"The mail server answered {status}: {data}")
    return data


def read(parts):
    message = email.message_from_bytes(next(part[1] for part in parts if isinstance(part, tuple)), policy=email.policy.default)
    body = message.get_body(("plain", "html"))
    try:
        text = body.get_content() if body else ""
    except LookupError:  # an unknown character set, which must not block the mailbox
        text = body.get_payload(decode=True).decode(errors="replace")
    return {"sender": str(message["From"] or ""), "subject": str(message["Subject"] or ""), "date": str(message["Date"] or ""), "text": text}
