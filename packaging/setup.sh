# Sourced by the scripts beside it. Installs whatever is missing, and nothing when all is there.

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
environment=${UV_PROJECT_ENVIRONMENT:-$project/.venv}

python_packages=(ca-certificates python3 python3-venv)
window_packages=(
    libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 fonts-dejavu-core libxkbcommon0 libxkbcommon-x11-0
    libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0
)

# Debian and its relatives only. Windows and macOS need no system packages, and other Linux desktops have them.
install_system_packages() {
    command -v apt-get >/dev/null || return 0
    local present package missing=() as_root=()
    present=$(dpkg-query -W -f='${db:Status-Status} ${Package} ${Provides} \n' | grep '^installed ' | tr ',' ' ')
    for package in "$@"; do
        [[ $present == *" $package "* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing system packages: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# The arguments go to `uv sync`. uv itself stays inside the project.
install_python_packages() {
    if [[ ! -x $project/.tools/bin/uv ]]; then
        echo "Installing gaapp's Python packages. This happens once." >&2
        python3 -m venv "$project/.tools"
        "$project/.tools/bin/pip" install --quiet --disable-pip-version-check uv >&2
    fi
    "$project/.tools/bin/uv" sync --project "$project" --quiet --frozen --inexact --compile-bytecode "$@"
}
