package wasmrt

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// This file rewrites a module in the ways for which wazero has no option.
// The format is at https://webassembly.github.io/spec/core/binary/modules.html.

const header = "\x00asm\x01\x00\x00\x00"

// Section ids.
const (
	customSection    = 0
	typeSection      = 1
	importSection    = 2
	functionSection  = 3
	tableSection     = 4
	memorySection    = 5
	exportSection    = 7
	startSection     = 8
	elementSection   = 9
	codeSection      = 10
	dataSection      = 11
	dataCountSection = 12
)

// Kinds of import.
const functionKind, memoryKind = 0, 2

// Opcodes, the type of a block that has no parameters or results, and what starts the type of a function.
const (
	opBlock      = 0x02
	opLoop       = 0x03
	opEnd        = 0x0b
	opLocalSet   = 0x21
	opI32Const   = 0x41
	opGlobalGet  = 0x23
	emptyBlock   = 0x40
	functionType = 0x60
)

// Tables lie outside the memory limit. Compilers make one, with an entry for each function.
const maxTables, maxTableEntries = 4, 1 << 20

var errMalformed = errors.New("the module is cut short or damaged")

// reader yields zeros once it has failed.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) take(n uint64) (taken []byte) {
	if n > uint64(len(r.rest)) {
		r.rest, r.err = nil, errMalformed
		return nil
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

func (r *reader) number() uint64 {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.rest, r.err = nil, errMalformed
		return 0
	}
	r.rest = r.rest[size:]
	return value
}

func (r *reader) sized() []byte { return r.take(r.number()) }

// each reads a count, and calls read so many times.
func (r *reader) each(read func()) (count uint64) {
	count = r.number()
	for i := uint64(0); i < count && r.err == nil; i++ {
		read()
	}
	return count
}

// since returns what has been read since mark was the rest.
func (r *reader) since(mark []byte) []byte { return mark[:len(mark)-len(r.rest)] }

func (r *reader) limits() (least uint64) {
	hasMost := r.number()&1 == 1
	if least = r.number(); hasMost {
		r.number()
	}
	return least
}

func appendSized(to, content []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(content))), content...)
}

func vector(count uint64, entries []byte) []byte {
	return append(binary.AppendUvarint(nil, count), entries...)
}

func prepare(wasm []byte, untrusted bool) ([]byte, error) {
	if !bytes.HasPrefix(wasm, []byte(header)) {
		return nil, errors.New("it is not a WebAssembly module")
	}
	prepared, module := append(make([]byte, 0, len(wasm)), header...), reader{rest: wasm[len(header):]}
	var memory []byte
	var countsData bool // and so may name a segment in its code
	for len(module.rest) > 0 {
		id, content := byte(module.number()), module.sized()
		if untrusted {
			if id == customSection { // names, which hold counts too, and which nothing here shows
				continue
			}
			if err := checkCounts(id, content); err != nil {
				return nil, err
			}
		}
		if memory != nil && !slices.Contains([]byte{customSection, functionSection, tableSection}, id) {
			prepared, memory = appendSized(append(prepared, memorySection), vector(1, memory)), nil
		}
		section := &reader{rest: content}
		switch {
		case id == importSection:
			content, memory = withoutMemory(section)
		case id == tableSection && untrusted:
			content = boundTables(section)
		case id == codeSection && untrusted:
			content = interruptible(section)
		case id == dataCountSection:
			countsData = true
		case id == dataSection && !countsData:
			content = joinedData(content)
		}
		if section.err != nil {
			return nil, section.err
		}
		prepared = appendSized(append(prepared, id), content)
	}
	return prepared, module.err
}

// withoutMemory takes the memory out of the imports, and returns its limits too.
func withoutMemory(r *reader) (imports, memory []byte) {
	var count uint64
	r.each(func() {
		entry := r.rest
		module, name := r.sized(), r.sized()
		kind := r.number()
		switch description := r.rest; kind {
		case functionKind:
			r.number()
			imports, count = append(imports, r.since(entry)...), count+1
		case memoryKind:
			r.limits()
			memory = r.since(description)
		default:
			r.err = fmt.Errorf("it imports %s.%s, which is not a function", module, name)
		}
	})
	return vector(count, imports), memory
}

// boundTables keeps each table from growing.
func boundTables(r *reader) []byte {
	var tables []byte
	count := r.each(func() {
		tables = append(tables, r.take(1)...)
		size := r.limits()
		if size > maxTableEntries {
			r.err = fmt.Errorf("it has a table of more than %d entries", maxTableEntries)
		}
		tables = binary.AppendUvarint(binary.AppendUvarint(append(tables, 1), size), size)
	})
	if count > maxTables {
		r.err = fmt.Errorf("it has more than %d tables", maxTables)
	}
	return vector(count, tables)
}

// joinedData makes one segment of many that lie near the start of memory. Go's compiler writes
// tens of thousands, which would take a quarter of each call.
func joinedData(section []byte) []byte {
	r := &reader{rest: section}
	var image []byte
	r.each(func() {
		r.expect(0)
		r.expect(opI32Const)
		offset := r.number()
		if r.expect(opEnd); offset > 2*uint64(len(section)) {
			r.err = errors.ErrUnsupported
			return
		}
		segment := r.sized()
		image = append(image, make([]byte, max(int(offset)+len(segment)-len(image), 0))...)
		copy(image[offset:], segment)
	})
	if r.err != nil || len(r.rest) > 0 || image == nil {
		return section
	}
	return appendSized(vector(1, []byte{0, opI32Const, 0, opEnd}), image)
}

// interruptible makes each function begin with a loop, since only there does wazero look at the context.
// Code that never gets there would also hold up the garbage collector, and so the whole process.
func interruptible(r *reader) []byte {
	bodies := make([]byte, 0, len(r.rest)*9/8)
	count := r.each(func() {
		body := r.sized()
		code := reader{rest: body}
		code.each(func() { code.number(); code.number() }) // the locals
		if !beginsWithLoop(code) {
			body = slices.Concat(code.since(body), []byte{opLoop, emptyBlock, opEnd}, code.rest)
		}
		bodies = appendSized(bodies, body)
	})
	return vector(count, bodies)
}

// beginsWithLoop is true of most functions from Go's compiler.
func beginsWithLoop(code reader) bool {
	for {
		switch code.number() {
		case opLoop:
			return true
		case opBlock, opGlobalGet, opLocalSet:
			code.number()
		default:
			return false
		}
	}
}
