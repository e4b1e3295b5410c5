package hub

import (
	"fmt"
	"net"
	"net/textproto"
	"strings"
	"testing"
)

// mailServer answers each line of each connection, and sends on all that it heard when the connection ends.
func mailServer(t *testing.T, greeting string, answer func(line string) string) (server args, heard <-chan string) {
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	sessions := make(chan string, 8)
	go func() {
		for socket, err := listener.Accept(); err == nil; socket, err = listener.Accept() {
			conn, lines := textproto.NewConn(socket), ""
			_ = conn.PrintfLine("%s", greeting)
			for line, err := conn.ReadLine(); err == nil; line, err = conn.ReadLine() {
				if lines += line + "\n"; answer(line) != "" {
					_ = conn.PrintfLine("%s", answer(line))
				}
			}
			conn.Close()
			sessions <- lines
		}
	}()
	host, port, _ := net.SplitHostPort(listener.Addr().String())
	return args{"host": host, "port": port, "user": "dev1@example.com", "password": "pw", "tls": false}, sessions
}

func TestSendingMail(t *testing.T) {
	server, heard := mailServer(t, "220 ready", func(line string) string {
		if strings.Contains(line, "TO:<gone@") {
			return "550 unknown"
		}
		verb, _, _ := strings.Cut(strings.ToLower(line), " ")
		return map[string]string{
			"ehlo": "250-hello\r\n250 AUTH PLAIN", "auth": "235 ok", "mail": "250 ok", "rcpt": "250 ok", "data": "354 go on", ".": "250 ok", "quit": "221 bye",
		}[verb]
	})
	b := newBench(t, "python3")
	given := args{"server": server, "to": "operator1@example.com, gone@example.com", "subject": "Hi\r\nBcc: other@example.com", "text": "Grüße"}
	b.gives("mail/send", given, `"refused":["gone@example.com"]`)
	holds(t, <-heard, "AUTH PLAIN", "FROM:<dev1@example.com>", "TO:<operator1@example.com>", "\nSubject: Hi Bcc: other@example.com\n", "Gr=C3=BC=C3=9Fe")

	delete(server, "tls")
	b.fails("mail/send", given, "STARTTLS")
	if session := <-heard; strings.Contains(session, "AUTH") {
		t.Errorf("the password was sent without TLS:\n%s", session)
	}
}

func TestReadingMail(t *testing.T) {
	const message = "From: dev1@example.com\r\nSubject: =?utf-8?q?Gr=C3=BC=C3=9Fe?=\r\nContent-Type: text/plain; charset=unheard-of\r\n\r\nHello"
	server, heard := mailServer(t, "* OK ready", func(line string) string {
		tag, command, _ := strings.Cut(line, " ")
		return map[string]string{
			"CAPABILITY": "* CAPABILITY IMAP4rev1\r\n", `SELECT "INBOX"`: "* 9 EXISTS\r\n", "UID SEARCH UNSEEN": "* SEARCH 7 8\r\n", "LOGOUT": "* BYE\r\n",
			"UID FETCH 7 (BODY.PEEK[])": fmt.Sprintf("* 1 FETCH (UID 7 BODY[] {%d}\r\n%s)\r\n", len(message), message),
		}[command] + tag + " OK done"
	})
	newBench(t, "python3").returns("mail/unread", args{"server": server, "limit": 1}, `[{"sender":"dev1@example.com","subject":"Gr\u00fc\u00dfe","date":"","text":"Hello"}]`)
	holds(t, <-heard, `UID STORE 7 +FLAGS.SILENT (\Seen)`)
}
