package wasmrt

import "fmt"

// wazero allocates for a list before it reads it, so one damaged count could use up the server's memory.

// maxLocals is for each function, as in browsers. A module may have that many, and one more for each byte of code.
const maxLocals = 50_000

// checkCounts says whether a section holds less than it claims.
func checkCounts(id byte, content []byte) error {
	r := &reader{rest: content}
	switch id {
	case startSection, dataCountSection:
	case typeSection:
		r.each(func() { r.expect(functionType); r.each(r.valueType); r.each(r.valueType) })
	case exportSection:
		r.each(func() { r.sized(); r.number(); r.number() })
	case elementSection:
		r.each(r.elements)
	case codeSection:
		room := uint64(maxLocals + len(content))
		r.each(func() {
			body, locals := &reader{rest: r.sized()}, uint64(0)
			body.each(func() { locals += min(body.number(), maxLocals+1); body.valueType() })
			if locals > min(room, maxLocals) {
				body.err = fmt.Errorf("it has too many local variables; a function may have %d", maxLocals)
			}
			if room -= locals; body.err != nil {
				r.err = body.err
			}
		})
	case dataSection:
		r.each(func() { r.placement(r.number()); r.sized() })
	default:
		r.take(r.number())
	}
	return r.err
}

func (r *reader) expect(code uint64) {
	if r.number() != code {
		r.err = errMalformed
	}
}

// valueType takes those of WebAssembly 2, which are one byte each.
func (r *reader) valueType() {
	const externref, i32 = 0x6f, 0x7f
	if code := r.take(1); code != nil && (code[0] < externref || code[0] > i32) {
		r.err = errMalformed
	}
}

// constant reads an expression of one instruction that has one operand.
func (r *reader) constant() {
	r.number()
	r.number()
	r.expect(opEnd)
}

// The flags of a segment of data or of elements.
const passive, indexed, ofConstants = 1, 2, 4

func (r *reader) placement(flags uint64) {
	if flags&passive == 0 {
		if flags&indexed != 0 {
			r.number()
		}
		r.constant()
	}
}

func (r *reader) elements() {
	flags := r.number()
	if r.placement(flags); flags&(passive|indexed) != 0 {
		r.number() // their type
	}
	if flags&ofConstants != 0 {
		r.each(r.constant)
	} else {
		r.each(func() { r.number() })
	}
}
