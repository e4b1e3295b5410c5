package form

import (
	"headrace/shared/diag"
	"headrace/shared/types"
)

// Kind is how a value is drawn and what it holds.
type Kind string

// The kinds. The last four hold Items, and the others Text.
const (
	Text          Kind = "text"
	Number        Kind = "number"
	Switch        Kind = "switch" // "True" or "False"
	Choice        Kind = "choice" // the id of an option
	Column        Kind = "column"
	File          Kind = "file"
	Connection    Kind = "connection" // the path of a resource
	DatabaseTable Kind = "database_table"
	Literal       Kind = "literal" // a number, text or date, as the column beside it needs
	Formula       Kind = "formula" // FlowFrame
	Spreadsheet   Kind = "spreadsheet"
	SQL           Kind = "sql"
	Python        Kind = "python"
	List          Kind = "list"       // values of the one part
	Rows          Kind = "rows"       // rows, whose Items are a value for each part
	Conditions    Kind = "conditions" // a group of conditions
	Table         Kind = "table"      // columns, whose Items are a name, a family and the cells
)

// FormControl describes the control for a field or for one of its parts.
type FormControl struct {
	Kind  Kind   `json:"kind" enum:"text,number,switch,choice,column,file,connection,database_table,literal,formula,spreadsheet,sql,python,list,rows,conditions,table"`
	Label string `json:"label"`
	// Placeholder says what a blank value means.
	Placeholder string       `json:"placeholder,omitempty"`
	Options     []FormOption `json:"options,omitempty"`
	// Table indexes Form.Tables.
	Table int `json:"table,omitempty"`
	// Param is the parameter that a formula here is given for, unless it is only part of an argument.
	Param string `json:"param,omitempty"`
	// Format is that of the files to choose from.
	Format string `json:"format,omitempty"`
	// ResourceTypes are those of the connections to choose from.
	ResourceTypes []string `json:"resource_types,omitempty"`
	// Connection and Schema, if they are known, are where the tables to choose from are.
	Connection string        `json:"connection,omitempty"`
	Schema     string        `json:"schema,omitempty"`
	Parts      []FormControl `json:"parts,omitempty"`
	// Noun is what one row is called.
	Noun string `json:"noun,omitempty"`
	// Needed means that the step is unfinished without a row.
	Needed bool `json:"needed,omitempty"`
	// Bulk means that rows are mostly plain columns, which are best ticked off a list.
	Bulk bool `json:"bulk,omitempty"`
	// Suggested are likely rows, best first.
	Suggested []FormValue `json:"suggested,omitempty"`
	// Measured means that rows are keys that must be equal, so that a server can rank them by the data.
	Measured bool `json:"measured,omitempty"`
}

// FormOption is one of a control's choices.
type FormOption struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	Help  string `json:"help,omitempty"`
	// For lists the families of the row's column that the option fits, if it does not fit all.
	For []Family `json:"for,omitempty"`
	// Operands is how many values a condition compares with, or Many.
	Operands int `json:"operands,omitempty"`
	// Alone marks a function that needs no column.
	Alone bool `json:"alone,omitempty"`
	// Name is a name for the result, in which {} stands for the column's.
	Name string `json:"name,omitempty"`
}

// Many is any number of operands.
const Many = -1

// FormValue is what a control holds. Blank Text has not been filled in.
//
// A group of conditions has the Text "all" or "any". A condition has the id of its
// test as Text, and as Items its column and then its operands.
type FormValue struct {
	Text  string      `json:"text,omitempty"`
	As    Mode        `json:"as,omitempty" enum:"formula,column,group"`
	Items []FormValue `json:"items,omitempty"`

	span  diag.Span // of the code that it was read from
	lacks string    // what to ask for, if that code is `...`
	path  []int     // within the value that is being written
}

// Mode says that a value is not of its control's own kind.
type Mode string

// The modes.
const (
	AsFormula Mode = "formula" // Text is FlowFrame
	AsColumn  Mode = "column"  // an operand that names a column
	AsGroup   Mode = "group"   // conditions within conditions
)

// item returns one of the Items, or a blank value.
func (v FormValue) item(i int) FormValue {
	if i < len(v.Items) {
		return v.Items[i]
	}
	return FormValue{}
}

// At returns the part of v that a problem's path leads to.
func (v FormValue) At(path []int) FormValue {
	for _, i := range path {
		v = v.item(i)
	}
	return v
}

// Family is a group of types that are compared and entered alike.
type Family string

// The families.
const (
	Unknown   Family = "unknown"
	Numbers   Family = "number"
	Texts     Family = "text"
	Dates     Family = "date"
	Datetimes Family = "datetime"
	Times     Family = "time"
	Booleans  Family = "bool"
	Others    Family = "other"
)

func familyOf(t types.Type) Family {
	switch {
	case t.Is(types.Unknown, types.Null):
		return Unknown
	case t.IsNumeric():
		return Numbers
	case t.IsText():
		return Texts
	case t.Is(types.Date):
		return Dates
	case t.Is(types.Datetime):
		return Datetimes
	case t.Is(types.Time):
		return Times
	case t.Is(types.Boolean):
		return Booleans
	default:
		return Others
	}
}

// FormTable is columns to choose from.
type FormTable struct {
	Columns []FormColumn `json:"columns"`
	// Open means that there may be others, so that any name can be typed.
	Open bool `json:"open,omitempty"`
}

// FormColumn is a column to choose.
type FormColumn struct {
	Name   string     `json:"name"`
	Type   types.Type `json:"type"`
	Family Family     `json:"family" enum:"unknown,number,text,date,datetime,time,bool,other"`
}

func tableOf(schema types.Schema) FormTable {
	table := FormTable{Columns: make([]FormColumn, len(schema.Columns)), Open: schema.Open}
	for i, column := range schema.Columns {
		table.Columns[i] = FormColumn{column.Name, column.Type, familyOf(column.Type)}
	}
	return table
}

// typeOf returns the type of the column that a value names, if it is known.
func (t FormTable) typeOf(column FormValue) types.Type {
	for _, c := range t.Columns {
		if c.Name == column.Text && column.As != AsFormula {
			return c.Type
		}
	}
	return types.Type{}
}
