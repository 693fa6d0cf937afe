# The machine's service, and who may do what with it. run.sh has the functions and variables.
# shellcheck disable=SC2154

for name in admin bob eve outsider; do useradd -m $name; done
files=(/etc/systemd/system/{,*/}seekd.{service,socket} /usr/local/{bin,libexec}/seekd /run/seekd)
as admin /mnt/seekd config set fastcrw.url "$url" >/dev/null
as admin /mnt/seekd auth set fastcrw <<<"$key" >/dev/null

fails "install needs root" 'sudo seekd service install --system' as admin /mnt/seekd service install --system

mkdir /etc/systemd/system/seekd.service.d
printf '[Service]\nEnvironment=SEEKD_CACHE_TTL=never\n' >/etc/systemd/system/seekd.service.d/spoil.conf
fails "a failed install quotes the daemon" 'never.*taken back' env SUDO_USER=admin /mnt/seekd service install --system --with-keys
rm -r /etc/systemd/system/seekd.service.d
absent "a failed install leaves no file" "${files[@]}" /etc/seekd /var/cache/seekd
fails "a failed install leaves no account" '^$' grep seekd /etc/passwd /etc/group

succeeds "install" 'Installed the system service' env SUDO_USER=admin CRW_API_URL="$url" /mnt/seekd service install --system
also "install says how to add a user" 'usermod -aG seekd admin'
fails "no personal key is taken unasked" '^$' grep -r "$key" /etc/seekd
succeeds "the daemon is unprivileged, and runs its own copy" '^seekd +/usr/local/libexec/seekd serve' ps -o user=,args= "$(main_pid root)"
succeeds "it starts at boot" '^enabled.enabled$' systemctl is-enabled seekd.service seekd.socket
usermod -aG seekd bob
usermod -aG seekd eve
fails "without the key the engine refuses" engine_auth as bob seekd search --json private

pid=$(main_pid root)
succeeds "install again, with keys" 'Saved fastcrw.key' env SUDO_USER=admin /mnt/seekd service install --system --with-keys
succeeds "that replaced the daemon" '' replaced root "$pid"
fails "no key is in a unit" '^$' grep -r "$key" /etc/systemd/system
succeeds "a member searches" '"status":"miss"' as bob seekd search --json private
succeeds "kill -9 is followed by a restart" '' crash root
succeeds "another member gets a hit after kill -9" '"status":"hit"' as eve seekd search --json private
succeeds "the engine was asked once" '^1$' upstream_calls private

seekd auth remove --system fastcrw >/dev/null
rm /etc/seekd/secrets.env
seekd auth set --system fastcrw <<<"$key" >/dev/null
succeeds "the daemon reads a key that root has just saved" '"status":"miss"' as bob seekd search --json later
fails "a member cannot read the keys" 'Permission denied' as eve cat /etc/seekd/secrets.env
fails "a member cannot read the cache" 'Permission denied' as eve cat /var/cache/seekd/cache.db

succeeds "a member sees status, and whose daemon it is" "the system's service" as eve seekd status
succeeds "a member's doctor" 'system service is running' as eve seekd doctor
succeeds "root's doctor" 'key accepted' seekd doctor
for command in 'search --cached private' 'search --similar private' 'recall private' \
	'cache list' 'cache export' 'cache clear --yes' stop; do
	# shellcheck disable=SC2086 # a command is several words
	fails "a member is refused: $command" "only root and the daemon's owner" as eve seekd $command
done
succeeds "root sees history" private seekd cache list
fails "a user outside the group is told what to do" 'group seekd.*log in again' as outsider seekd search private
fails "and so by the doctor" 'usermod -aG seekd' as outsider seekd doctor

succeeds "stop" Stopped seekd service stop --system
fails "a member is told that it is stopped" 'service start --system' as bob seekd search private
succeeds "start" Started seekd service start --system

# restart_under_load fails if any search fails while the service restarts.
restart_under_load() {
	seekd service restart --system &
	while kill -0 $! 2>/dev/null; do
		as bob seekd search private || return
	done
	wait $!
}
succeeds "a restart refuses no client" Restarted restart_under_load
succeeds "logs" "seekd\[$(main_pid root)" seekd service logs --system

succeeds "uninstall" Removed seekd service uninstall --system
succeeds "uninstall stops the daemon" '^0$' daemons
absent "uninstall leaves no file" "${files[@]}"
fails "uninstall leaves no unit in systemd" '^$' grep seekd <(systemctl list-units --all)
succeeds "uninstall keeps the cache" '' test -s /var/cache/seekd/cache.db
succeeds "purge" Deleted /mnt/seekd service uninstall --system --purge
absent "purge deletes the cache" /var/cache/seekd
fails "purge deletes the account" '^$' grep seekd /etc/passwd /etc/group
succeeds "purge leaves the keys to root" '^root$' stat -c %U /etc/seekd/secrets.env
