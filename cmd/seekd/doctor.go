package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"seekd/cmd/internal/launch"
	"seekd/cmd/internal/term"
	"seekd/daemon/config"
	"seekd/daemon/service"
	"seekd/search"
	"seekd/socket"
	"seekd/socket/plugins"
)

// A verdict is how a check came out.
type verdict string

const (
	passed  verdict = "ok"
	warned  verdict = "warn" // searches work, but not as they might
	failed  verdict = "fail"
	skipped verdict = "skip"
)

// A finding is one line of the doctor's report. All that warn or fail have a fix.
type finding struct {
	Check   string  `json:"check"`
	Verdict verdict `json:"status"`
	Detail  string  `json:"detail"`
	Fix     string  `json:"fix,omitempty"`
}

// A doctor gathers findings. Each check leaves what it learnt for later ones.
type doctor struct {
	*app
	findings []finding

	launcher *launch.Launcher // nil if a variable is bad
	system   bool             // the daemon in question is the machine's
	settings *config.Snapshot // nil if they cannot be read
	health   *socket.Health   // nil, like status, if the daemon did not answer
	status   *socket.Status
}

func (a *app) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check settings, daemon, cache and engines, and say how to fix them",
		Long: `Check the settings, service, socket, versions, cache and each engine that you have
set up, and say how to fix what is wrong. No credit is spent without --live.
The exit status is 1 if a check fails.`,
		Args: cobra.NoArgs,
	}
	live := cmd.Flags().Bool("live", false, "make one real search, which may cost a credit, and show the reply's shape")
	engine := cmd.Flags().String("engine", "", "check this engine in place of the default")
	completeFlag(cmd, "engine", engineIDs()...)
	system := cmd.Flags().Bool("system", false, "check the machine's daemon")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *engine != "" && !slices.Contains(engineIDs(), *engine) {
			return usageError{fmt.Errorf("there is no engine %s; the engines are %s", search.Quote(*engine), strings.Join(engineIDs(), ", "))}
		}
		if *system {
			a.socketFlag = socket.SystemPath
		}
		d := &doctor{app: a}
		progress := a.errOut.Progress("Checking")
		d.examine(cmd.Context(), *engine, *live)
		progress.Stop()
		return d.report(*asJSON)
	}
	return cmd
}

func (d *doctor) examine(ctx context.Context, engine string, live bool) {
	d.checkSettings()
	if !d.remote() {
		d.checkService(ctx) // before the socket, which would start it
	}
	d.checkSocket(ctx)
	if !d.remote() {
		d.checkVersions()
		d.checkCache()
	}
	d.checkEngines(ctx, engine)
	if live {
		d.checkLive(ctx, engine)
	}
}

// remote reports whether searches go to a daemon on another machine.
func (d *doctor) remote() bool { return d.launcher != nil && d.launcher.Remote != nil }

func (d *doctor) add(check string, v verdict, detail, fix string) {
	var secrets search.Secrets
	if d.settings != nil {
		secrets = d.settings.Secrets
	}
	d.findings = append(d.findings, finding{check, v, secrets.Scrub(detail), secrets.Scrub(fix)})
}

// command returns a command line that works on the settings of the daemon in question.
func (d *doctor) command(line string) string {
	if d.system {
		return "sudo " + line + " --system"
	}
	return line
}

func (d *doctor) checkSettings() {
	source := d.source()
	if launcher, err := d.app.launcher(); err == nil {
		d.launcher, d.system = launcher, launcher.Remote == nil && launcher.Path() == socket.SystemPath
	}
	if d.system {
		source = systemSource()
	}
	settings, err := source.Load()
	switch {
	case d.system && errors.Is(err, fs.ErrPermission):
		d.add("settings", skipped, "only root can read the system's; to check them, run: "+d.command("seekd doctor"), "")
		return
	case err != nil:
		d.add("settings", failed, strings.ReplaceAll(err.Error(), "\n", "; "),
			"correct what is named; "+d.command("seekd config edit")+" opens config.toml")
		return
	case source.Paths.Exist():
		d.add("settings", passed, "read from "+filepath.Dir(source.Paths.Config), "")
	default:
		d.add("settings", passed, "the defaults and the environment; there is no "+source.Paths.Config, "")
	}
	d.settings = settings
	for _, note := range settings.Notes {
		d.add("settings", warned, note, "correct what is named")
	}
}

func (d *doctor) checkService(ctx context.Context) {
	if service.Supported() != nil {
		d.add("service", skipped, "this machine runs neither systemd nor launchd", "")
		return
	}
	scope := service.User
	if d.system {
		scope = service.System
	}
	report, err := inspect(ctx, service.New(service.Native(), scope))
	detail := fmt.Sprintf("the %s service is %s", scope, report.State)
	switch {
	case err != nil:
		d.add("service", failed, err.Error(), "install it again: "+scope.Command("install"))
	case report.State == service.NotInstalled:
		d.add("service", skipped, "no "+string(scope)+" service is installed", "")
	case report.serving():
		d.add("service", passed, detail+" under "+string(report.Platform), "")
	case report.State == service.Failed:
		d.add("service", failed, "the "+string(scope)+" service has failed", report.Advice)
	default:
		d.add("service", warned, detail, report.Advice)
	}
}

func (d *doctor) checkSocket(ctx context.Context) {
	if d.launcher == nil {
		d.add("socket", skipped, "the settings say where it is", "")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, socket.DrainTimeout+healthTimeout)
	defer cancel()
	client := d.launcher.Client()
	defer client.Close()
	health, err := client.Health(ctx)
	if err == nil {
		d.status, err = client.Status(ctx)
	}
	switch {
	case d.remote() && err != nil:
		d.add("remote", failed, err.Error(), "check remote.url, and the token: seekd auth set remote")
	case d.remote():
		d.add("remote", passed, fmt.Sprintf("%s answers", d.launcher.Remote.URL), "")
	case errors.Is(err, context.DeadlineExceeded):
		d.add("socket", failed, "the daemon at "+client.Path+" does not answer",
			"restart its service, or else end the seekd serve process")
	case err != nil && d.system && !errors.Is(err, socket.ErrNoDaemon):
		d.add("socket", failed, err.Error(), service.Native().JoinCommand("$USER"))
	case err != nil && d.system:
		d.add("socket", failed, err.Error(), systemDaemonAdvice(service.Supported() == nil))
	case err != nil:
		d.add("socket", failed, err.Error(), "put that right, then run: seekd start")
	default:
		d.health = health
		d.add("socket", passed, fmt.Sprintf("%s answers: %s, pid %d", d.status.Socket, describeMode(health.Mode), health.PID), "")
	}
}

// systemDaemonAdvice says what to do about a machine's daemon that is not there.
func systemDaemonAdvice(hasManager bool) string {
	if hasManager {
		return service.System.Command("install")
	}
	return "with no service manager here, use your own daemon (leave out --system), or start the machine's under your own supervisor"
}

func (d *doctor) checkVersions() {
	switch {
	case d.health == nil:
		d.add("versions", skipped, "this command is "+version+", and no daemon answered", "")
	case d.health.Version == version:
		d.add("versions", passed, "the daemon and this command are both "+version, "")
	default:
		d.add("versions", warned, fmt.Sprintf("the daemon is %s, and this command is %s", d.health.Version, version), d.upgradeAdvice())
	}

	binary, err := launch.Binary()
	if err != nil {
		return // nothing should point at a temporary build
	}
	if onPath, err := exec.LookPath("seekd"); err == nil && onPath != binary {
		d.add("versions", warned, fmt.Sprintf("the seekd on the PATH is %s, not this one, %s", onPath, binary), "remove one of the two")
	}
	for _, host := range plugins.Statuses(binary) {
		if host.Outdated {
			d.add("versions", warned, "the plugin in "+host.Name+" is for another seekd", "seekd connect "+host.ID)
		}
	}
}

func (d *doctor) upgradeAdvice() string {
	switch mode := d.health.Mode; {
	case d.launcher.Compare(d.health) < 0:
		return "upgrade this command"
	case mode == socket.SystemService:
		return service.System.Command("install")
	case mode == socket.UserService:
		return service.User.Command("install")
	}
	return "seekd stop; the next search starts this version"
}

func (d *doctor) checkCache() {
	if d.status == nil {
		d.add("cache", skipped, "only the daemon can open it", "")
		return
	}
	if trouble := d.status.Cache.Trouble; trouble != "" {
		d.add("cache", failed, trouble, "make room or grant access there, or choose another folder: "+
			d.command("seekd config set cache.dir FOLDER"))
	} else {
		d.add("cache", passed, describeCache(d.status.Cache), "")
	}
	for _, note := range d.status.Notes {
		if !d.mentions(note) {
			d.add("daemon", warned, note, "") // a note says what there is to do
		}
	}
}

// mentions reports whether a note of the daemon's repeats a finding.
func (d *doctor) mentions(note string) bool {
	return slices.ContainsFunc(d.findings, func(f finding) bool { return strings.Contains(note, f.Detail) })
}

func (d *doctor) report(asJSON bool) error {
	failures := 0
	var rows [][]string
	for _, f := range d.findings {
		if rows = append(rows, []string{string(f.Verdict), f.Check, f.Detail}); f.Fix != "" {
			rows = append(rows, []string{"", "", "fix: " + f.Fix})
		}
		if f.Verdict == failed {
			failures++
		}
	}
	if asJSON {
		if err := d.out.JSON(map[string]any{"ok": failures == 0, "checks": d.findings}); err != nil {
			return err
		}
	} else {
		styles := map[verdict]term.Style{passed: term.Green, warned: term.Yellow, failed: term.Red, skipped: term.Dim}
		d.out.Table(rows, func(_, column int, cell string) string {
			if column == 0 && cell != "" {
				return d.out.Paint(styles[verdict(cell)], cell)
			}
			return cell
		})
	}
	if failures > 0 {
		return errors.New(english.Plural(failures, "check", "") + " failed")
	}
	return nil
}
