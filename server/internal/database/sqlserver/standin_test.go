package sqlserver

import (
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"
)

// standIn speaks enough of TDS for Microsoft's client: a login, batches, and sp_executesql.
type standIn struct {
	port int
	// answers holds the tokens for statements that contain a key.
	answers map[string][]byte

	mu         sync.Mutex
	statements []string
}

const password = "right-password"

var little = binary.LittleEndian

func startStandIn(t *testing.T, answers map[string][]byte) *standIn {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	s := &standIn{port: listener.Addr().(*net.TCPAddr).Port, answers: answers}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go s.serve(conn)
		}
	}()
	return s
}

func (s *standIn) serve(conn net.Conn) {
	defer conn.Close()
	var message []byte
	for header := make([]byte, 8); ; {
		if _, err := io.ReadFull(conn, header); err != nil {
			return
		}
		body := make([]byte, binary.BigEndian.Uint16(header[2:])-8)
		if _, err := io.ReadFull(conn, body); err != nil {
			return
		}
		if message = append(message, body...); header[1]&1 == 1 {
			reply := s.answer(header[0], message)
			_, _ = conn.Write(slices.Concat(binary.BigEndian.AppendUint16([]byte{4, 1}, uint16(len(reply)+8)), []byte{0, 0, 1, 0}, reply))
			message = nil
		}
	}
}

func (s *standIn) answer(kind byte, message []byte) []byte {
	const call, attention, login, prelogin = 3, 6, 16, 18
	switch kind {
	case prelogin: // a version, and no encryption
		return []byte{0, 0, 11, 0, 6, 1, 0, 17, 0, 1, 0xFF, 16, 0, 0, 0, 0, 0, 2}
	case attention:
		return done(0x20)
	case login:
		scrambled := wide(password)
		for i, b := range scrambled {
			scrambled[i] = (b<<4 | b>>4) ^ 0xA5
		}
		switch {
		case !bytes.Contains(message, scrambled):
			return append(refusal(18456, "Login failed"), done(2)...)
		case bytes.Contains(message, wide("absent")):
			return slices.Concat(refusal(4060, "Cannot open database"), refusal(18456, "Login failed"), done(2))
		}
		return append(token(0xAD, []byte{1, 0x74, 0, 0, 4, 0, 16, 0, 0, 0}), done(0)...)
	}
	text := message[little.Uint32(message):]
	if kind == call { // the statement is the first parameter
		text = text[18:][:little.Uint16(text[16:])]
	}
	units := make([]uint16, len(text)/2)
	_, _ = binary.Decode(text, little, units)
	statement := string(utf16.Decode(units))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.statements = append(s.statements, statement)
	for key, tokens := range s.answers {
		if strings.Contains(statement, key) {
			return append(slices.Clip(tokens), done(0)...)
		}
	}
	return done(0)
}

func (s *standIn) heard() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.statements, "\n")
}

func wide(text string) []byte {
	encoded, _ := binary.Append(nil, little, utf16.Encode([]rune(text)))
	return encoded
}

func token(kind byte, body []byte) []byte {
	return append(little.AppendUint16([]byte{kind}, uint16(len(body))), body...)
}

func done(status byte) []byte { return append([]byte{0xFD, status}, make([]byte, 11)...) }

func refusal(number uint32, message string) []byte {
	head := little.AppendUint16(append(little.AppendUint32(nil, number), 1, 14), uint16(len(message)))
	return token(0xAA, slices.Concat(head, wide(message), make([]byte, 6)))
}

// guid is a uniqueidentifier as the wire has it.
type guid [16]byte

// result encodes rows of int64, guid, string and nil. A column's type is that of its first value.
func result(names string, rows ...[]any) []byte {
	tokens := little.AppendUint16([]byte{0x81}, uint16(len(rows[0])))
	for i, name := range strings.Fields(names) {
		tokens = append(tokens, 0, 0, 0, 0, 1, 0)
		switch rows[0][i].(type) {
		case int64:
			tokens = append(tokens, 0x26, 8)
		case guid:
			tokens = append(tokens, 0x24, 16)
		default:
			tokens = append(tokens, 0xE7, 0x40, 0x1F, 0, 0, 0, 0, 0)
		}
		tokens = append(append(tokens, byte(len(name))), wide(name)...)
	}
	for _, row := range rows {
		tokens = append(tokens, 0xD1)
		for _, cell := range row {
			switch v := cell.(type) {
			case int64:
				tokens = little.AppendUint64(append(tokens, 8), uint64(v))
			case guid:
				tokens = append(append(tokens, 16), v[:]...)
			case string:
				tokens = append(little.AppendUint16(tokens, uint16(len(wide(v)))), wide(v)...)
			default:
				tokens = append(tokens, 0xFF, 0xFF)
			}
		}
	}
	return tokens
}
