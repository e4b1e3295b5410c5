# Send an email
# server is a resource of type smtp: {host, port, user, password}. TLS is required unless it has
# tls: false. Returns {message_id, refused}, with the recipients that the server turned down.
# keywords: mail smtp notify notification alert

import smtplib
import ssl
from email.message import EmailMessage
from email.utils import formatdate, make_msgid

smtp = dict


def main(server: smtp, to: str, subject: str, text: str, sender: str = ""):
    message = EmailMessage()
    message["From"], message["To"] = sender or server["user"], to
    message["Subject"] = " ".join(subject.split())
    message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain=server["host"])
    message.set_content(text, cte="quoted-printable")

    host, port, context = server["host"], int(server.get("port") or 587), ssl.create_default_context()
    connection = smtplib.SMTP_SSL(host, port, timeout=60, context=context) if port == 465 else smtplib.SMTP(host, port, timeout=60)
    with connection:
        if port != 465 and server.get("tls") is not False:
            connection.starttls(context=context)
        if server.get("password"):
            connection.login(server["user"], server["password"])
        refused = connection.send_message(message)
    return {"message_id": message["Message-ID"], "refused": list(refused)}
