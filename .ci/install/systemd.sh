#!/bin/bash
# Installs qemu and systemd-analyze, and builds the Debian machine in which
# the e2e tests install seekd as a real service: $E2E_TOOLS/vm/{vmlinuz,root.img}.
set -euo pipefail

vm=${E2E_TOOLS:-$HOME/.cache/seekd-ci}/vm

if ! hash qemu-system-x86_64 mmdebstrap mkfs.ext4 systemd-analyze 2>/dev/null; then
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
		qemu-system-x86 mmdebstrap e2fsprogs systemd
fi

# The image is rebuilt whenever this recipe changes.
if cmp -s "$0" "$vm/recipe"; then
	exit 0
fi
mkdir -p "$vm"
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
chmod 755 "$work"
root=$work/root

# The private mount namespace keeps the bootstrap's mounts off this machine.
# shellcheck disable=SC2016 # mmdebstrap expands its hooks
unshare --mount --propagation private mmdebstrap --quiet --variant=apt \
	--include=systemd,systemd-sysv,dbus,dbus-user-session,libpam-systemd,procps,passwd,mount,util-linux,ca-certificates \
	--dpkgopt='path-exclude=/usr/share/locale/*' \
	--customize-hook='chroot "$1" sh -c "cd /tmp && apt-get download \$(apt-cache depends linux-image-cloud-amd64 | sed -n \"s/.*Depends: \(linux-image.*\)/\1/p\")"' \
	--customize-hook='mv "$1"/tmp/linux-image*.deb "$1"/../kernel.deb' \
	bookworm "$root"

# Debian's cloud kernel has NVMe and ext4 built in, so it needs no initrd.
dpkg-deb --fsys-tarfile "$work/kernel.deb" | tar -xO --wildcards './boot/vmlinuz-*' >"$vm/vmlinuz"

# At each boot the machine runs run.sh from its second disk, writes the
# output to its second serial port, and powers off.
cat >"$root/etc/systemd/system/guest-test.service" <<'UNIT'
[Unit]
After=systemd-logind.service dbus.service systemd-user-sessions.service
SuccessAction=poweroff-immediate
FailureAction=poweroff-immediate
[Service]
Type=exec
ExecStart=/bin/bash -c 'mount -o ro /dev/nvme0n2 /mnt && bash /mnt/run.sh >/dev/ttyS1 2>&1'
[Install]
WantedBy=multi-user.target
UNIT
systemctl --root="$root" -q enable guest-test.service
systemctl --root="$root" -q mask getty.target
echo 0123456789abcdef0123456789abcdef >"$root/etc/machine-id"

rm -f "$vm/root.img"
mkfs.ext4 -q -d "$root" "$vm/root.img" 800M
cp "$0" "$vm/recipe"
