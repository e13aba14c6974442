#!/bin/bash
set -euo pipefail

usage() {
    cat <<'TEXT'
Usage: wrasse certify FOLDER HOST...
Makes the certificates with which the hosts of a graph know one another, for "network": {"security": "FOLDER"}.
What is in FOLDER already is kept. Each host needs authority.pem, governance.p7s and the folder of its own name;
authority.key makes new hosts, and stays ashore.
TEXT
}

if [[ ${1:-} == --help || ${1:-} == -h ]]; then usage && exit; fi
if (($# < 2)); then usage >&2 && exit 2; fi
for host in "${@:2}"; do
    if [[ ! $host =~ ^[A-Za-z0-9_][A-Za-z0-9_-]{0,63}$ ]]; then
        echo "'$host' is not a host's name: use at most 64 letters, digits, '_' and '-'" >&2
        exit 2
    fi
done

umask 077
mkdir -p -- "$1"
cd -- "$1"
if [[ -f authority.pem && ! -f authority.key ]]; then
    echo "$1 has no authority.key; run this where the folder was made" >&2
    exit 1
fi
work=$(mktemp -d -p .)
trap 'rm -rf "$work"' EXIT
touch "$work/index"
cat >"$work/config" <<TEXT
[ca]
default_ca = signer
[signer]
database = $work/index
new_certs_dir = $work
rand_serial = yes
default_md = sha256
policy = names
[names]
commonName = supplied
[authority]
basicConstraints = critical, CA:true
[host]
basicConstraints = critical, CA:false
TEXT

# certify NAME KEY CERTIFICATE OPTION...: valid from 1970, where the clock of a computer without a battery starts.
certify() {
    openssl genpkey -quiet -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out "$2"
    openssl req -new -key "$2" -subj "/CN=$1" -out "$work/request"
    openssl ca -batch -notext -config "$work/config" -keyfile authority.key -in "$work/request" -out "$3" \
        -startdate 19700101000000Z -enddate 20991231000000Z "${@:4}" 2>"$work/log" || { cat "$work/log" >&2 && false; }
}

sign() { openssl smime -sign -text -signer authority.pem -inkey authority.key -out "$1"; }

domains='<domains><id_range><min>0</min><max>232</max></id_range></domains>'
topics='<topics><topic>wrasse/*</topic></topics>'

[[ -f authority.pem ]] || certify "Wrasse authority" authority.key authority.pem -selfsign -extensions authority
# Each submessage is encrypted whole, so that a second layer around it or within it would only double the work.
[[ -f governance.p7s ]] || sign governance.p7s <<TEXT
<?xml version="1.0" encoding="UTF-8"?>
<dds><domain_access_rules><domain_rule>
  $domains
  <allow_unauthenticated_participants>false</allow_unauthenticated_participants>
  <enable_join_access_control>true</enable_join_access_control>
  <discovery_protection_kind>ENCRYPT</discovery_protection_kind>
  <liveliness_protection_kind>ENCRYPT</liveliness_protection_kind>
  <rtps_protection_kind>NONE</rtps_protection_kind>
  <topic_access_rules><topic_rule>
    <topic_expression>*</topic_expression>
    <enable_discovery_protection>true</enable_discovery_protection>
    <enable_liveliness_protection>true</enable_liveliness_protection>
    <enable_read_access_control>true</enable_read_access_control>
    <enable_write_access_control>true</enable_write_access_control>
    <metadata_protection_kind>ENCRYPT</metadata_protection_kind>
    <data_protection_kind>NONE</data_protection_kind>
  </topic_rule></topic_access_rules>
</domain_rule></domain_access_rules></dds>
TEXT

for host in "${@:2}"; do
    [[ ! -d $host ]] || continue
    mkdir "$work/$host"
    certify "$host" "$work/$host/key.pem" "$work/$host/certificate.pem" -cert authority.pem -extensions host
    sign "$work/$host/permissions.p7s" <<TEXT
<?xml version="1.0" encoding="UTF-8"?>
<dds><permissions><grant name="$host">
  <subject_name>CN=$host</subject_name>
  <validity><not_before>1970-01-01T00:00:00</not_before><not_after>2099-12-31T00:00:00</not_after></validity>
  <allow_rule>$domains<publish>$topics</publish><subscribe>$topics</subscribe></allow_rule>
  <default>DENY</default>
</grant></permissions></dds>
TEXT
    mv "$work/$host" .
done
