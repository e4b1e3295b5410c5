package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"headrace/server/internal/instance"
	"headrace/server/internal/workspace"
)

func adminCommand(a *app) *cobra.Command {
	var data dataFlags
	reset := &cobra.Command{
		Use:   "reset [USER]",
		Short: "Give a lost admin a new password",
		Long: "Make USER, or else admin, an enabled superadmin with a new password, which is printed.\n" +
			"Their sessions and API tokens end. Stop the server first.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			name := append(args, workspace.Owner.User)[0]
			if err := data.requireFolder(); err != nil {
				return err
			}
			password, err := instance.RecoverAdmin(command.Context(), data.dir, name)
			if err != nil {
				return err
			}
			if a.json {
				return a.printJSON(fields{"user": name, "password": password})
			}
			_, err = fmt.Fprintf(a.stdout, "Start the server, and sign in as %s with this password:\n\n    %s\n\nThen change it under Settings, Account.\n", name, password)
			return err
		},
	}
	data.addTo(reset)
	command := &cobra.Command{Use: "admin", Short: "Look after a server's accounts"}
	command.AddCommand(reset)
	return command
}
