# bash completion for fabscope. The words come from the program, so they cannot drift from it.

_fabscope_list() {
	"$1" --list "$2" 2>/dev/null | cut -f1
}

_fabscope() {
	local program=$1 current=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} words

	# Readline splits --output=links into three words.
	if [[ $current == = ]]; then
		current=
	elif [[ $option == = ]]; then
		option=${COMP_WORDS[COMP_CWORD - 2]}
	fi
	case $option in
	-o | --output) words=$(_fabscope_list "$program" reports) ;;
	-F | --focus | -S | --src | -D | --dest)
		words=$(_fabscope_list "$program" points | sed 's/:.*/:/')
		compopt -o nospace 2>/dev/null
		;;
	--theme) words=$(_fabscope_list "$program" themes) ;;
	--list) words="options reports points themes" ;;
	-h | --hfi) words=$(ls /sys/class/infiniband 2>/dev/null) ;;
	*)
		[[ $current == -* ]] || return 0
		words=$(_fabscope_list "$program" options | grep -oE -- '(^| )--?[[:alpha:]][[:alnum:]-]*')
		;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _fabscope fabscope
