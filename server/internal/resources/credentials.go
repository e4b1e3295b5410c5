package resources

import (
	"strconv"
	"strings"

	"headrace/shared/openflow"
)

// credentialEndings tell a field that holds a credential, whatever its letter case and separators.
var credentialEndings = []string{
	"password", "passwd", "passphrase", "secret", "token", "apikey", "secretkey", "secretaccesskey", "privatekey", "authorization",
}

// IsCredential reports whether a resource's field of this name is kept in a secret variable.
func IsCredential(name string) bool {
	name = strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(name))
	for _, ending := range credentialEndings {
		if strings.HasSuffix(name, ending) {
			return true
		}
	}
	return false
}

// field is a value inside a resource's.
type field struct {
	// name joins the keys that lead to it.
	name string
	*openflow.Node
}

// credentials returns the credentials that a value spells out, and not those that it refers to.
func credentials(value *openflow.Node) (found []field) {
	walk(value, nil, func(keys []string, node *openflow.Node) {
		isText := node.Kind == openflow.String && node.Text != "" || node.Kind == openflow.Number
		if mark, _ := splitReference(node.Text); isText && mark == "" && len(keys) > 0 && IsCredential(keys[len(keys)-1]) {
			found = append(found, field{strings.Join(keys, "_"), node})
		}
	})
	return found
}

// StateType is that of a resource in which scripts keep data, which is read back as it was written.
const StateType = "state"

// spelledOut returns the credentials that must not stay in a resource. A state's "page_token" is none.
func spelledOut(resourceType string, value *openflow.Node) []field {
	if resourceType == StateType {
		return nil
	}
	return credentials(value)
}

// references returns the strings of a value that are references.
func references(value *openflow.Node) (found []*openflow.Node) {
	walk(value, nil, func(_ []string, node *openflow.Node) {
		if mark, _ := splitReference(node.Text); mark != "" {
			found = append(found, node)
		}
	})
	return found
}

func walk(node *openflow.Node, keys []string, visit func([]string, *openflow.Node)) {
	if node == nil {
		return
	}
	visit(keys, node)
	for _, entry := range node.Entries {
		walk(entry.Value, append(keys, entry.Key.Text), visit)
	}
	for i, item := range node.Items {
		walk(item, append(keys, strconv.Itoa(i)), visit)
	}
}
