package cmd

import (
	"cmp"
	"fmt"
	"strconv"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"toolkit/internal/base/words"
	"toolkit/internal/exec/resident"
	"toolkit/runner"
)

func (a *app) workersCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "workers",
		Short: "List the resident workers that keep frameworks loaded for run",
		Long: `List the resident workers that keep frameworks loaded for run.

A mocked run starts one, so that the next need not import the framework again. Each ends after
ten idle minutes. TOOLKIT_RESIDENT=0 turns them off, and so does CI.`,
		Example: "  toolkit workers\n  toolkit workers stop",
		Args:    cobra.NoArgs,
		RunE:    a.work(func(*cobra.Command, []string) error { return a.listWorkers() }),
	}
	stop := &cobra.Command{
		Use:     "stop",
		Short:   "End the resident workers",
		Example: "  toolkit workers stop",
		Args:    cobra.NoArgs,
		RunE:    a.work(func(*cobra.Command, []string) error { return a.stopWorkers() }),
	}
	serve := &cobra.Command{
		Use:    resident.Arguments[1],
		Hidden: true,
		RunE: a.work(func(*cobra.Command, []string) error {
			ctx, stop := interruptible()
			defer stop()
			return new(runner.Session).ServeResident(ctx)
		}),
	}
	a.addFormatFlag(command)
	a.addFormatFlag(stop)
	command.AddCommand(stop, serve)
	return command
}

func (a *app) listWorkers() error {
	workers, err := resident.List()
	switch {
	case err != nil:
		return err
	case a.wantsJSON():
		return a.out.JSON(map[string]any{"workers": workers})
	case len(workers) == 0:
		a.out.Printf("No resident workers: %s.\n",
			cmp.Or(resident.WhyOff(), "a mocked run of a framework's tool starts one"))
		return nil
	}
	table := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PID\tFRAMEWORK\tMEMORY\tIDLE\tTOOLKIT")
	for _, w := range workers {
		process, memory := "-", "-"
		if w.Process != 0 {
			process, memory = strconv.Itoa(w.Process), fmt.Sprintf("%d MB", w.Memory>>20)
		}
		idle := time.Duration(w.IdleSeconds) * time.Second
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", process, w.Framework, memory, idle, w.Root)
	}
	err = table.Flush()
	for _, w := range workers {
		if w.Unusable != "" {
			a.note("runs in %s start cold, since %s", w.Root, w.Unusable)
		}
	}
	return err
}

func (a *app) stopWorkers() error {
	workers, err := resident.Stop()
	if err != nil {
		return err
	} else if a.wantsJSON() {
		return a.out.JSON(map[string]any{"stopped": workers})
	}
	a.out.Printf("Stopped %s.\n", words.Count(len(workers), "resident worker"))
	return nil
}
