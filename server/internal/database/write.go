package database

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"headrace/server/internal/reach"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// Write is rows on their way into a table, which is created if it is missing.
type Write struct {
	Table   Name
	Columns []types.Column
	// IfExists is plan.Append, Replace, Upsert or Fail.
	IfExists string
	// Keys are the columns by which an upsert matches rows.
	Keys []string
	Rows iter.Seq2[[]*string, error]
}

// Tx is any number of writes, of which all take effect or none.
type Tx struct {
	db      Driver
	dialect *Dialect
	// standIns are the new tables of an Autocommitter, which get their names once the rest is committed.
	standIns map[Name]Name
}

// Begin starts a transaction, which takes over the connection.
func Begin(ctx context.Context, db Driver) (*Tx, error) {
	if err := execAll(ctx, db, db.Dialect().BeginWrite); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Tx{db: db, dialect: db.Dialect(), standIns: map[Name]Name{}}, nil
}

// Write carries out one write. After an error, the transaction can only be closed.
func (tx *Tx) Write(ctx context.Context, write Write) error {
	if err := tx.clearWay(ctx, write); err != nil {
		return err
	}
	table := write.Table
	if standIn, ok := tx.standIns[table]; ok {
		table = standIn
	}
	_, exists, err := tx.db.Find(ctx, table)
	if err != nil {
		return err
	}
	if exists && write.IfExists == plan.Fail {
		return errors.New(`the table exists; pass if_exists="append", "replace" or "upsert"`)
	}
	var columns []Pairing
	if exists {
		fields, err := tx.db.Fields(ctx, "SELECT * FROM "+tx.dialect.Table(table))
		if err != nil {
			return err
		}
		columns, err = pair(write.Columns, fields)
		if write.IfExists == plan.Replace && (err != nil || len(fields) != len(columns) || slices.ContainsFunc(columns, differs)) {
			columns = nil
		} else if err != nil {
			return err
		}
	}
	if columns == nil {
		table, columns, err = tx.create(ctx, write, exists)
	} else {
		err = tx.reuse(ctx, table, write)
	}
	if err != nil {
		return err
	}
	rows := checked(columns, write.Rows)
	if write.IfExists == plan.Upsert {
		return tx.upsert(ctx, tx.dialect.Table(table), write, columns, rows)
	}
	return tx.db.Load(ctx, tx.dialect.Table(table), columns, rows)
}

// clearWay keeps two runs from both adding the rows that neither sees yet, and a replace from emptying other tables.
func (tx *Tx) clearWay(ctx context.Context, write Write) error {
	if tx.dialect.Claim != "" && (write.IfExists == plan.Replace || write.IfExists == plan.Upsert) {
		for _, err := range tx.db.Rows(ctx, tx.dialect.Claim, write.Table.Schema, write.Table.Table) {
			if err != nil {
				return err
			}
		}
	}
	if tx.dialect.Followers != "" && write.IfExists == plan.Replace {
		for row, err := range tx.db.Rows(ctx, tx.dialect.Followers, write.Table.Schema, write.Table.Table) {
			if err != nil {
				return err
			}
			return fmt.Errorf(`replacing it would also change %s, which has a foreign key to it; use if_exists="upsert"`, row[0])
		}
	}
	return nil
}

// reuse readies a table that stays, with its keys, indexes and grants.
func (tx *Tx) reuse(ctx context.Context, table Name, write Write) error {
	if db, ok := tx.db.(Autocommitter); ok {
		if err := db.CanRollBack(ctx, table); err != nil {
			return err
		}
	}
	if write.IfExists != plan.Replace {
		return nil
	}
	return tx.db.Exec(ctx, "DELETE FROM "+tx.dialect.Table(table))
}

func hiddenName() string { return "headrace_" + strings.ToLower(rand.Text()) }

// create makes the table for a write, in the place of any that exists.
func (tx *Tx) create(ctx context.Context, write Write, exists bool) (table Name, columns []Pairing, err error) {
	for _, name := range append(types.Schema{Columns: write.Columns}.Names(), write.Table.Table) {
		if len(name) > tx.dialect.LongestName { // PostgreSQL would cut it
			return table, nil, fmt.Errorf("the name %q is longer than this database's %d bytes", name, tx.dialect.LongestName)
		}
	}
	var declared, keys []string
	for _, column := range write.Columns {
		name, isKey := tx.dialect.Quote(column.Name), slices.Contains(write.Keys, column.Name)
		declared = append(declared, name+" "+tx.dialect.ColumnType(column.Type, isKey))
		if isKey {
			keys = append(keys, name)
		}
	}
	if keys != nil {
		declared = append(declared, "PRIMARY KEY ("+strings.Join(keys, ", ")+")")
	}
	table, exec := write.Table, tx.db.Exec
	if db, ok := tx.db.(Autocommitter); ok {
		if _, again := tx.standIns[write.Table]; again {
			return table, nil, errors.New("an earlier step of this run creates the table with other columns")
		}
		table.Table, exec = hiddenName(), db.ExecApart
		tx.standIns[write.Table] = table
	} else if exists {
		if err := exec(ctx, "DROP TABLE "+tx.dialect.Table(table)); err != nil {
			return table, nil, err
		}
	}
	if err := exec(ctx, "CREATE TABLE "+tx.dialect.Table(table)+" ("+strings.Join(declared, ", ")+")"); err != nil {
		return table, nil, err
	}
	fields, err := tx.db.Fields(ctx, "SELECT * FROM "+tx.dialect.Table(table))
	if err == nil {
		columns, err = pair(write.Columns, fields)
	}
	return table, columns, err
}

// upsert goes through a temporary table. The databases' own upserts need a unique index on
// just the keys, or, in MySQL, overwrite a row that clashes on any other.
func (tx *Tx) upsert(ctx context.Context, table string, write Write, columns []Pairing, rows iter.Seq2[[]*string, error]) error {
	names := tx.dialect.Targets(columns)
	var keys, others []string
	var keyFields []Field
	for i, name := range names {
		if slices.Contains(write.Keys, write.Columns[i].Name) {
			keys, keyFields = append(keys, name), append(keyFields, columns[i].To)
		} else {
			others = append(others, name)
		}
	}
	all, allKeys, match := strings.Join(names, ", "), strings.Join(keys, ", "), Each(keys, "t.{} = s.{}", " AND ")
	stage, create := tx.dialect.Stage(hiddenName(), all, table, keyFields)
	if err := tx.db.Exec(ctx, create); err != nil {
		return err
	}
	if err := tx.db.Load(ctx, stage, columns, rows); err != nil {
		return err
	}
	badKeys := fmt.Sprintf("SELECT %s FROM %s GROUP BY %[1]s HAVING count(*) > 1 OR %[3]s", allKeys, stage, Each(keys, "{} IS NULL", " OR "))
	for key, err := range tx.db.Query(ctx, badKeys) {
		if err != nil {
			return err
		}
		return fmt.Errorf("an upsert needs each row to have a key of its own, but %s is null or repeated", key)
	}
	if others != nil {
		if err := tx.db.Exec(ctx, tx.dialect.Update(table, stage, others, match)); err != nil {
			return err
		}
	}
	insert := fmt.Sprintf("INSERT INTO %s (%s) %sSELECT %s FROM %s AS s", table, all, tx.dialect.Overriding, Each(names, "s.{}", ", "), stage)
	if tx.dialect.Discard != nil {
		return execAll(ctx, tx.db, []string{tx.dialect.Discard(table, stage, match), insert})
	}
	return tx.db.Exec(ctx, fmt.Sprintf("%s LEFT JOIN %s AS t ON %s WHERE t.%s IS NULL", insert, table, match, keys[0]))
}

// Commit makes the writes take effect.
func (tx *Tx) Commit(ctx context.Context) error {
	if err := tx.db.Exec(ctx, "COMMIT"); err != nil || len(tx.standIns) == 0 {
		return err
	}
	var renames []string
	replaced := map[Name]Name{}
	for name, standIn := range tx.standIns {
		_, exists, err := tx.db.Find(ctx, name)
		if err != nil {
			return err
		}
		if exists {
			replaced[name] = Name{name.Schema, hiddenName()}
			renames = append(renames, tx.dialect.Table(name)+" TO "+tx.dialect.Table(replaced[name]))
		}
		renames = append(renames, tx.dialect.Table(standIn)+" TO "+tx.dialect.Table(name))
	}
	if err := tx.db.Exec(ctx, "RENAME TABLE "+strings.Join(renames, ", ")); err != nil {
		return err
	}
	tx.standIns = replaced // for Close to drop
	return nil
}

// Close undoes what was not committed, and closes the connection.
func (tx *Tx) Close() error {
	var err error
	if db, ok := tx.db.(Autocommitter); ok && len(tx.standIns) > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), reach.Timeout)
		defer cancel()
		_ = tx.db.Exec(ctx, "ROLLBACK") // fails only if the session is gone, which has the same effect
		for _, standIn := range tx.standIns {
			err = errors.Join(err, db.ExecApart(ctx, "DROP TABLE IF EXISTS "+tx.dialect.Table(standIn)))
		}
	}
	return errors.Join(err, tx.db.Close())
}
