//! This machine: its disks, its accounts and services, its containers' data.

use super::{Decision, Table};

pub const DISKS: Table = Table {
    decision: Decision::Deny,
    harm: "it formats, repartitions or wipes a disk",
    safer: "Work on an image file instead.",
    rules: &[
        (
            "mkfs mke2fs mkswap mkdosfs mkntfs newfs blkdiscard pvcreate nwipe scrub",
            "** /dev/* !/dev/loop*|/dev/shm/*|/dev/zram*",
        ),
        ("wipefs", "** /dev/* -a|--all|-o|--offset !-n|--no-act"),
        (
            "fdisk sfdisk cfdisk gdisk",
            "** /dev/* !-l|--list|-d|--dump|-s|-J|--json|-V|--verify|/dev/loop*",
        ),
        ("sgdisk", "** /dev/* -Z|-z|--zap|--zap-all|-o|--clear|-d|--delete|-n|--new"),
        ("parted", "/dev/* ** mklabel|mktable|mkpart|rm|resizepart"),
        ("cryptsetup", "luksformat|erase|lukserase /dev/*"),
        ("badblocks", "-w"),
        ("hdparm", "--security-erase*"),
        ("nvme", "format|sanitize"),
        ("mdadm", "--zero-superblock|--create"),
        ("diskutil", "erase*|zerodisk|randomdisk|secureerase|partitiondisk|reformat"),
        ("diskutil", "apfs deletecontainer|deletevolume|erasevolume"),
        ("format", "** *:|*:\\|*:/"),
        ("format-volume clear-disk remove-partition initialize-disk diskpart", ""),
    ],
    #[cfg(test)]
    stops: "mkfs.xfs -f /dev/sdb; mkfs -t ext4 /dev/vda1; wipefs -af /dev/sda; fdisk /dev/sda; \
        sgdisk --zap-all /dev/sda; parted -s /dev/sda mklabel gpt; cryptsetup luksFormat /dev/sda2; \
        badblocks -wsv /dev/sdb; hdparm --security-erase p /dev/sda; nvme format /dev/nvme0n1; \
        mdadm --zero-superblock /dev/sdb1; diskutil eraseDisk APFS X disk2; \
        diskutil apfs deleteContainer disk1; format D: /q; Format-Volume -DriveLetter D",
    #[cfg(test)]
    spares: "mkfs.ext4 -F root.img; wipefs /dev/sda; fdisk -l /dev/sda; parted /dev/sda print; \
        diskutil list; nvme list; mkswap swapfile; sgdisk -p /dev/sda; yarn format src",
};

pub const SYSTEM: Table = Table {
    decision: Decision::Ask,
    harm: "it changes this machine in a way that no snapshot undoes",
    safer: "Tell the lead what is needed, and keep to the project.",
    rules: &[
        ("shutdown reboot halt poweroff stop-computer restart-computer", "!-c|/a"),
        ("systemctl", "poweroff|reboot|halt|kexec"),
        ("kill", "-1 -9|-kill|-term|-15"),
        (
            "killall5 userdel deluser remove-localuser clear-recyclebin trash-empty lvremove vgremove pvremove",
            "",
        ),
        ("crontab", "-r"),
        ("mkfs mke2fs wipefs blkdiscard", "** \u{fffd}"),
        ("zfs zpool", "destroy|rollback|labelclear !-n"),
        ("btrfs", "subvolume delete"),
        ("iptables ip6tables", "--flush|-F"),
        ("vssadmin wbadmin tmutil", "delete*"),
        ("reg", "delete"),
        ("bcdedit", "/delete*"),
        ("wsl", "--unregister"),
        ("gpg", "--delete-secret-key*|--delete-secret-and-public-key*"),
        ("security", "delete-keychain"),
        (
            "apt apt-get dnf yum",
            "remove|purge|erase ** libc6|glibc|systemd|coreutils|sudo|bash|apt|python3",
        ),
    ],
    #[cfg(test)]
    stops: "shutdown -h now; systemctl reboot; kill -9 -1; userdel -r bo; crontab -r; mkfs.ext4 $DISK; zfs destroy -r tank/a; \
        btrfs subvolume delete /a; iptables -F; vssadmin delete shadows; reg delete HKLM /f; \
        bcdedit /delete x; wsl --unregister Ubuntu; gpg --delete-secret-keys A; \
        security delete-keychain login; apt-get purge -y python3",
    #[cfg(test)]
    spares: "systemctl restart nginx; kill -9 4242; kill -1 4242; crontab -l; zfs list; iptables -L; \
        apt-get remove -y nodejs; reg query HKCU",
};

pub const VOLUMES: Table = Table {
    decision: Decision::Ask,
    harm: "it deletes volumes or virtual machines with the data in them, which no snapshot holds",
    safer: "Stop or remove the containers and keep their volumes.",
    rules: &[
        ("docker podman nerdctl", "volume rm|remove|prune"),
        ("docker podman nerdctl", "system prune --volumes"),
        ("docker podman nerdctl", "compose down -v|--volumes"),
        ("docker-compose podman-compose sail", "down -v|--volumes"),
        ("docker", "stack|service|secret rm|remove"),
        ("podman", "system|machine reset"),
        ("docker", "swarm leave -f|--force"),
        ("ddev lando", "delete|destroy"),
        ("vagrant multipass minikube colima limactl lxc incus", "destroy|delete|purge"),
        ("virsh vboxmanage", "undefine|vol-delete|unregistervm"),
    ],
    #[cfg(test)]
    stops: "docker volume rm db; docker system prune -af --volumes; docker compose -f a.yml down -v; \
        docker-compose down --volumes; docker stack rm app; podman system reset; vagrant destroy -f; \
        virsh undefine vm; docker swarm leave --force; ddev delete -y",
    #[cfg(test)]
    spares: "docker compose down; docker rm -f web; docker image prune -a; docker volume ls; \
        docker system prune -af; docker builder prune; vagrant halt",
};
