package resources

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"headrace/shared/openflow"
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	credentialName = lazyPattern(`(?i)(password|passwd|passphrase|secret|token|authorization|cookie|` +
		`(api|secret|secret[-_ ]?access|private|account|subscription|signing|encryption)[-_ ]?key)[-_ ]*$`)
	// describingName is that of a member which tells about the credential beside it.
	describingName = lazyPattern(`(?i)^(.*(type|url|uri)|expir.*|scopes?|scheme|kind|expr|title|description|format)$`)
	// loginAddress is a whole address or connection string that has a password in it.
	loginAddress = lazyPattern(`(?i)^[\w+:.-]+://[^/\s:@]*:[^/\s]+@\S*$|^([\w ]+=|[\w+:.-]+://).*[;&? ](password|pwd)=[^;&\n].*$`)
)

// IsCredential reports whether a text, at the end of these keys and list positions, is kept in a secret variable.
func IsCredential(keys []string, text string) bool {
	if text == "" || IsReference(text) {
		return false
	}
	_, notNumber := strconv.ParseFloat(text, 64)
	found := false
	for i, key := range keys {
		// A plural names credentials only where it holds several texts, which "max_tokens" does not.
		several := i < len(keys)-1 && notNumber != nil && credentialName().MatchString(strings.TrimSuffix(key, "s"))
		found = found && !describingName().MatchString(key) || several || credentialName().MatchString(key)
	}
	return found || loginAddress().MatchString(text)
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
		if (node.Kind == openflow.String || node.Kind == openflow.Number) && IsCredential(keys, node.Text) {
			found = append(found, field{cmp.Or(strings.Join(keys, "_"), "value"), node})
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
