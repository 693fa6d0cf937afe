# The .deb, with its own units. run.sh has the functions and variables.
# shellcheck disable=SC2154

useradd -m ann
useradd -m bob
log_in ann

succeeds "install" 'Setting up seekd' dpkg -i /mnt/seekd.deb
succeeds "the package starts nothing" '^0$' daemons
succeeds "a search, with no service" '"status":"miss"' as ann CRW_API_URL="$url" CRW_API_KEY="$key" seekd search --json own
as ann seekd stop >/dev/null

succeeds "the package's user unit starts" '' manager ann enable --now seekd.service
succeeds "and serves the same cache" '"entries":1,' eval 'as ann seekd status --json || true'
also "as a service" '"mode":"user-service"'

seekd config set --system fastcrw.url "$url" >/dev/null
seekd auth set --system fastcrw <<<"$key" >/dev/null
usermod -aG seekd bob
succeeds "the package's system unit starts" '' systemctl enable --now seekd.service
succeeds "a member searches" '"status":"miss"' as bob seekd search --json shared
succeeds "service install uses the package's binary" 'It runs /usr/bin/seekd' seekd service install --system

system_pid=$(main_pid root) user_pid=$(main_pid ann)
succeeds "upgrade" 'Unpacking seekd .* over' dpkg -i /mnt/seekd.deb
succeeds "the upgrade restarted the system's service" '' replaced root "$system_pid"
succeeds "the upgrade restarted the user's service" '' replaced ann "$user_pid"
succeeds "a hit after the upgrade" '"status":"hit"' as bob seekd search --json shared

succeeds "remove" 'Removing seekd' dpkg -r seekd
succeeds "removal stops the daemons" '^0$' daemons
absent "removal leaves no system unit" /etc/systemd/system/{,*/}seekd.{service,socket} /run/seekd
succeeds "removal keeps the cache" '' test -s /var/cache/seekd/cache.db
succeeds "purge" Purging dpkg -P seekd
absent "purge deletes settings and cache" /etc/seekd /var/cache/seekd
