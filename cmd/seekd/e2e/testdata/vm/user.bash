# A user's own service. run.sh has the functions and variables.
# shellcheck disable=SC2154,SC2016

useradd -m ann
units=/home/ann/.config/systemd/user
bin='/home/ann/my 100%h ${HOME} {{bin}}'
seekd=$bin/seekd
as ann install -D /mnt/seekd "$seekd"
shell=(CRW_API_URL="$url" CRW_API_KEY="$key" HTTPS_PROXY=http://127.0.0.1:9 XDG_CACHE_HOME="$bin/cache")

fails "with no user manager, install gives the way out" enable-linger as ann "$seekd" service install
log_in ann
fails "install under sudo is refused" 'without sudo' env SUDO_USER=ann /mnt/seekd service install

# spoil OPTION adds a drop-in that keeps the daemon from starting.
spoil() {
	as ann mkdir -p $units/seekd.service.d
	printf '[Service]\n%s\n' "$1" >$units/seekd.service.d/spoil.conf
}
spoil Environment=SEEKD_CACHE_TTL=never
fails "a failed install quotes the daemon" 'never.*taken back' as ann "${shell[@]}" "$seekd" service install
rm -r $units/seekd.service.d
absent "a failed install leaves nothing" $units/* /home/ann/.config/seekd
fails "a failed install leaves no unit in systemd" '^$' grep seekd <(manager ann list-units --all)

succeeds "a search starts a daemon" '"status":"miss"' as ann "${shell[@]}" "$seekd" search --json first
succeeds "install" 'Installed the user service' as ann "${shell[@]}" "$seekd" service install
also "install says what it saved" 'Saved https_proxy.*Saved fastcrw.url.*Saved fastcrw.key.*Saved engine = fastcrw'
succeeds "the service took over" '^1$' daemons
fails "no key is in a unit" '^$' grep -r "$key" $units
succeeds "the cache is the same" '"status":"hit"' as ann "$seekd" search --json first
succeeds "the saved URL and key work" '"status":"miss"' as ann "$seekd" search --json second
succeeds "kill -9 is followed by a restart" '' crash ann
succeeds "a hit after kill -9" '"status":"hit"' as ann "$seekd" search --json second
succeeds "the engine was asked once" '^1$' upstream_calls second

pid=$(main_pid ann)
succeeds "reload" '' manager ann reload seekd.service
succeeds "reload keeps the process" "running.*pid $pid" as ann "$seekd" service status
succeeds "logs" 'seekd\['"$pid" as ann "$seekd" service logs
succeeds "doctor" 'user service is running.*key accepted' as ann "$seekd" doctor

fails "a shell's own key goes with its search" engine_auth as ann CRW_API_KEY=another-key "$seekd" search --json third

moved="/home/ann/o'brien \$HOME/seekd"
as ann install -D /mnt/seekd "$moved"
succeeds "install again, from another place" Installed as ann XDG_CACHE_HOME="$bin/cache" "$moved" service install
succeeds "the new binary runs" "o'brien" readlink "/proc/$(main_pid ann)/exe"

as ann cp /mnt/seekd /home/ann/broken
spoil "ExecStartPre=/bin/sh -c '! grep -q broken $units/seekd.service'"
fails "a failed upgrade" 'taken back' as ann /home/ann/broken service install
succeeds "the earlier binary runs again" "o'brien" readlink "/proc/$(main_pid ann)/exe"
rm -r $units/seekd.service.d

succeeds "seekd stop" Stopped as ann "$seekd" stop
succeeds "the socket then waits" idle eventually as ann "$seekd" service status
succeeds "and a client activates it" '"status":"hit"' as ann "$seekd" search --json second
succeeds "service stop" Stopped as ann "$seekd" service stop
fails "status of a stopped service" 'stopped.*seekd service start' as ann "$seekd" service status
succeeds "a client starts it through systemd" '"mode":"user-service"' as ann "$seekd" status --json
succeeds "and starts no second daemon" '^1$' daemons

as ann "$seekd" auth set tcp --generate >/dev/null 2>&1
succeeds "with lingering on, a TCP listener needs no more" '^Saved[^!]*daemon.$' as ann "$seekd" config set tcp.listen 7335
pid=$(main_pid ann)
systemctl restart "user@$(id -u ann).service"
succeeds "it starts at login" '' eventually replaced ann "$pid"
succeeds "and listens on TCP before any client comes" '' eventually bash -c ': </dev/tcp/127.0.0.1/7335'
as ann "$seekd" config unset tcp.listen >/dev/null

succeeds "uninstall" Removed as ann "$seekd" service uninstall
succeeds "uninstall stops the daemon" '^0$' daemons
absent "uninstall leaves no file" $units/* "/run/user/$(id -u ann)/seekd/seekd.sock"
fails "uninstall leaves no unit in systemd" '^$' grep seekd <(manager ann list-units --all)
succeeds "uninstall keeps the cache" '' test -s "$bin/cache/seekd/cache.db"

elsewhere="/home/ann/50% sock/s"
succeeds "install on a socket of one's own" "answers at $elsewhere" as ann SEEKD_SOCKET="$elsewhere" "$seekd" service install
succeeds "clients find it there" '"mode":"user-service"' as ann "$seekd" status --json
succeeds "uninstall --purge" 'Removed.*Deleted' as ann "$seekd" service uninstall --purge
absent "purge deletes the cache" /home/ann/.cache/seekd "$elsewhere"
