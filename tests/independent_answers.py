"""Simulated hw4 students who work alone, and two ways to disguise a copy.

In the templates, «a|b|c» is a choice (earlier options are commoner; choices may nest),
$word is a variable that the student names, and "#? text" is a comment they may leave out.
"""

import ast
import io
import random
import re
import textwrap
import tokenize

ESSAY = "penguin_selection_report"
SIGNATURES = {
    "aic": "llf, k",
    "bic": "llf, k, n",
    "model_score": "data, response, terms, criterion",
    "best_subset": "data, response, terms, criterion",
    "stepwise": "data, response, terms, criterion, direction",
}
RULE = "\n\nNot allowed here: statsmodels.tools.eval_measures.\n"
DOCSTRINGS = {
    "aic": "The AIC, one number, of a model with log-likelihood llf and k coefficients in all."
    + RULE,
    "bic": "The BIC, one number, of a model with log-likelihood llf, k coefficients in all and "
    "n rows." + RULE,
    "model_score": 'The "aic" or "bic", one number, of the logistic model with an intercept '
    "and these terms.",
    "best_subset": 'The list of terms, out of all subsets, whose model has the lowest "aic" or '
    '"bic".',
    "stepwise": 'The list of terms at which a greedy "forward" or "backward" search by "aic" or '
    '"bic" ends.',
}
NAMES = {
    "rows": "df clean data complete rows d data_clean sub clean_data complete_data used",
    "cols": "cols columns needed all_cols keep use_cols variables",
    "formula": "formula f form formula_str fml",
    "rhs": "rhs predictors right term_str right_side",
    "fit": "fit result res results fitted m",
    "model": "model mod logit logit_model",
    "k": "k n_params num_coefs p",
    "n": "n n_rows nobs N",
    "llf": "llf ll loglik log_lik",
    "X": "X design x exog",
    "y": "y outcome Y",
    "best": "best_terms best best_set best_combo winner best_model",
    "low": "best_score lowest min_score best_val lowest_score",
    "score": "score s new_score sc val this_score",
    "size": "r size k i n length",
    "combo": "subset combo c comb combination sub_terms",
    "all": "subsets candidates all_subsets combos options",
    "scores": "scores results all_scores scored tried",
    "now": "current selected chosen current_terms cur included kept model_terms",
    "mark": "current_score cur_score curr_score old_score base_score prev_score",
    "term": "term t var col name",
    "other": "x other u v item",
    "trial": "candidate trial new_terms cand test_terms temp",
    "moves": "candidates moves options neighbors next_models trials",
    "move": "best_move best_candidate best_next choice best_step pick",
    "pool": "remaining available left pool unused",
    "flag": "improved changed keep_going improving searching",
    "index": "idx best_idx j best_index pos",
    "clean": "complete_rows drop_missing get_complete _clean",
    "build": "make_formula build_formula get_formula _formula",
    "powerset": "powerset get_subsets list_subsets every_subset",
    "near": "get_moves neighbours get_candidates one_step possible_moves",
    "rate": "score_of evaluate get_score calc_score",
}


def pick(rng, *options):
    """One option, with the first the commonest."""
    return rng.choices(options, [1 / (i + 1) for i in range(len(options))])[0]


def expand(template, rng, even=False):
    """Settle every choice in a template, innermost first."""

    def settle(match):
        options = match[1].split("|")
        return rng.choice(options) if even else pick(rng, *options)

    while "«" in template:
        template = re.sub("«([^«»]*)»", settle, template)
    return template


def block(head, *lines):
    """A header line and its indented body."""
    return head + "\n" + textwrap.indent("\n".join(line for line in lines if line), "    ")


class Student:
    """One student's habits, and the code that comes of them."""

    def __init__(self, rng):
        self.rng = rng
        self.names = {}
        for role, options in NAMES.items():
            free = [name for name in options.split() if name not in self.names.values()]
            self.names[role] = self.pick(*free)
        self.chatty = self.pick(0, 0.3, 0.8)
        self.airy = self.pick(0, 0.4, 0.9)
        self.keeps_docstrings = self.chance(0.85)
        self.cleaning = self.cleaning_habit()
        self.helpers = []

    def pick(self, *options):
        return pick(self.rng, *options)

    def chance(self, probability):
        return self.rng.random() < probability

    def settle(self, template):
        return expand(template, self.rng)

    def shuffled(self, *lines):
        """These statements, sometimes in another order."""
        return "\n".join(self.rng.sample(lines, len(lines)) if self.chance(0.5) else lines)

    def stray(self, shown):
        """Usually nothing, sometimes a print left from debugging."""
        return self.settle(f"«# |»print({shown})") if self.chance(0.09) else ""

    def write(self, name):
        """The finished source of one exercise."""
        self.helpers = []
        body = getattr(self, name)()
        doc = f'"""{DOCSTRINGS[name]}"""' if self.keeps_docstrings else ""
        main = block(f"def {name}({SIGNATURES[name]}):", doc, *body)
        lines = []
        for line in self.settle("\n\n\n".join([*self.helpers, main])).splitlines():
            if line.lstrip().startswith("#?"):
                if not lines[-1].endswith((":", '"""')) and self.chance(self.airy):
                    lines.append("")
                if not self.chance(self.chatty):
                    continue
            lines.append(line.replace("#?", "#"))
        return re.sub(r"\$(\w+)", lambda match: self.names[match[1]], "\n".join(lines)) + "\n"

    def aic(self):
        if self.chance(0.88):
            return [
                "return «-2 * llf + 2 * k|-2*llf + 2*k|2 * k - 2 * llf|"
                "«(-2 * llf) + (2 * k)|float(-2 * llf + 2 * k)|2 * (k - llf)»»"
            ]
        return [
            self.pick(
                "$score = -2 * llf + 2 * k\nreturn $score",
                "misfit = -2 * llf\npenalty = 2 * k\nreturn misfit + penalty",
            )
        ]

    def bic(self):
        log = "math.log(n)" if self.chance(0.1) else "np.log(n)"
        start = "import math" if "math" in log else ""
        if self.chance(0.88):
            return [
                start,
                f"return «-2 * llf + k * {log}|-2*llf + k*{log}|k * {log} - 2 * llf|"
                f"«(-2 * llf) + (k * {log})|float(-2 * llf + k * {log})|"
                f"-2 * llf + {log} * k»»",
            ]
        return [
            start,
            self.pick(
                f"$score = -2 * llf + k * {log}\nreturn $score",
                f"misfit = -2 * llf\npenalty = k * {log}\nreturn misfit + penalty",
            ),
        ]

    def cleaning_habit(self):
        """A way to keep the complete rows."""
        columns = "«[response] + terms|[response] + list(terms)|terms + [response]|"
        columns += "«[response, *terms]|list(terms) + [response]»»"
        first = ""
        if self.chance(0.4):
            first, columns = f"$cols = {columns}\n", "$cols"
        return self.settle(
            first
            + "$rows = "
            + self.pick(
                f"data[{columns}].dropna()«||.copy()»",
                f"data.dropna(subset={columns})«||.copy()»",
                f"«data.loc[:, {columns}].dropna()|data[data[{columns}].notna().all(axis=1)]|"
                f"data.copy()\n$rows = $rows.dropna(subset={columns})»",
            )
        )

    def drop_rows(self):
        """Mostly the student's usual way; now and then another, a helper or a slip."""
        code = self.cleaning if self.chance(0.75) else self.cleaning_habit()
        if self.chance(0.04):
            code = "$rows = data.dropna()"
        elif self.chance(0.05):
            self.helpers.append(block("def $clean(data, response, terms):", code, "return $rows"))
            code = "$rows = $clean(data, response, terms)"
        return (
            "#? «drop|keep only rows without|remove|get rid of» «missing values|NaNs|NAs»"
            "«| first| in the columns we use| so n is right»\n" + code
        )

    def formula(self):
        joined = """«" + ".join(terms)|' + '.join(terms)|"+".join(terms)»"""
        full = f"""«response + " ~ " + {joined}|f"{{response}} ~ {{' + '.join(terms)}}"|"""
        full += f"""f"{{response}} ~ " + {joined}»"""
        empty = '«response + " ~ 1"|f"{response} ~ 1"»'
        none, some = "«len(terms) == 0|not terms|terms == []»", "«terms|len(terms) > 0»"
        finish = '\n$formula = «f"{response} ~ {$rhs}"|response + " ~ " + $rhs»'
        code = self.pick(
            f"if {none}:\n    $formula = {empty}\nelse:\n    $formula = {full}",
            f'$rhs = {joined} if {some} else "1"' + finish,
            f"if {some}:\n    $formula = {full}\nelse:\n    $formula = {empty}",
            f'$formula = «response + " ~ "|f"{{response}} ~ "» + ({joined} if terms else "1")',
            f'if {none}:\n    $rhs = "1"\nelse:\n    $rhs = {joined}' + finish,
            '$formula = «response + " ~ "|f"{response} ~ "» + '
            '" + ".join(«["1"] + terms|["1"] + list(terms)|["1", *terms]»)',
            f'$formula = {empty}\nfor $term in terms:\n    $formula += «" + " + $term|'
            'f" + {$term}"»',
        )
        if self.chance(0.06):
            self.helpers.append(block("def $build(response, terms):", code, "return $formula"))
            code = "$formula = $build(response, terms)"
        return "#? «build the formula|intercept only if no terms|formula string»\n" + code

    def model_score(self):
        lines = [self.drop_rows()]
        options = "«disp=0|disp=0|disp=False|disp=0, maxiter=«100|200|1000»»"
        glm = self.chance(0.07)
        if glm:
            lines.append(self.formula())
            model = "smf.glm($formula, «data=|»$rows, family=sm.families.Binomial())"
            options = ""
        elif self.chance(0.07):
            lines += [
                "$y = $rows[response]«|.astype(float)»",
                block(
                    "if «terms|len(terms) > 0»:",
                    "$X = pd.get_dummies($rows[terms], drop_first=True"
                    "«).astype(float)|, dtype=float)»",
                    "$X = sm.add_constant($X)",
                ),
                "else:\n    $X = np.ones((len(«$rows|$y»), 1))",
            ]
            model = "sm.Logit($y, $X)"
        else:
            lines.insert(0 if self.chance(0.2) else 1, self.formula())
            lines.append(self.stray("$formula"))
            model = "smf.logit($formula, «data=|»$rows)"
        if self.chance(0.18):
            lines.append(f"$model = {model}")
            model = "$model"
        lines += ["#? fit «the model|it|the logistic regression»", f"$fit = {model}.fit({options})"]
        a, b = "$fit.aic", "$fit.bic"
        if glm or self.chance(0.55):
            values = {
                "$llf": "$fit.llf",
                "$k": "«len($fit.params)|$fit.params.«size|shape[0]»|$fit.df_model + 1»",
                "$n": "«len($rows)|$fit.nobs|int($fit.nobs)|$rows.shape[0]»",
            }
            named = []
            for name, odds in zip(list(values), [0.25, 0.8, 0.6], strict=False):
                values[name] = self.settle(values[name])
                if self.chance(odds):
                    named.append(f"{name} = {values[name]}")
                    values[name] = name
            lines.append(self.shuffled(*named))
            llf, k, n = values.values()
            a, b = f"aic({llf}, {k})", f"bic({llf}, {k}, {n})"
        elif self.chance(0.08):
            return [*lines, "return getattr($fit, criterion)"]
        test = """if criterion == «"aic"|"aic"|'aic'»:"""
        return [
            *lines,
            "#? «return the score|aic or bic|pick the criterion»",
            self.pick(
                f"{test}\n    return {a}\nelse:\n    return {b}",
                f"{test}\n    return {a}\nreturn {b}",
                f'return {a} if criterion == "aic" else {b}',
                f'{test}\n    return {a}\nelif criterion == "bic":\n    return {b}'
                '«|\nelse:\n    raise ValueError("«unknown criterion|must be aic or bic»")»',
                f"{test}\n    $score = {a}\nelse:\n    $score = {b}\nreturn «$score|float($score)»",
            ),
        ]

    def scorer(self, lines):
        """How this answer scores a list of terms; it may add a local helper to lines."""
        call = "model_score($rows, response, {}, criterion)"
        if self.chance(0.1):
            lines.append("def $rate(ts):\n    return " + call.format("«ts|list(ts)»"))
            return "$rate({})".format
        return call.format

    def best_subset(self):
        lines = [self.drop_rows()]
        rate = self.scorer(lines)
        sizes = "for $size in range(«len(terms) + 1|0, len(terms) + 1|len(terms)+1»)"
        combos = "itertools.combinations(terms, $size)"
        loops = [sizes + ":", f"for $combo in {combos}:"]
        listed = self.chance(0.25)
        if listed:
            make = self.pick(
                "$all = []\n"
                + block(
                    sizes + ":",
                    self.pick(
                        block(loops[1], "$all.append(list($combo))"),
                        f"$all.extend({combos})",
                        f"$all += list({combos})",
                    ),
                ),
                f"$all = [«list($combo)|$combo» {sizes} for $combo in {combos}]",
                "$all = [[]]\nfor $term in terms:\n"
                "    $all «+=|= $all +» [$combo + [$term] for $combo in $all]",
            )
            if self.chance(0.25):
                self.helpers.append(block("def $powerset(terms):", make, "return $all"))
                make = "$all = $powerset(terms)"
            lines.append(make)
            loops = ["for $combo in $all:"]
        elif self.chance(0.05):
            loops = [
                "for bits in range(«2 ** len(terms)|1 << len(terms)»):\n    $combo = "
                "[$term for $index, $term in enumerate(terms) if bits >> $index & 1]"
            ]
        if listed and self.chance(0.55):
            scored = rate("list($combo)")
            return [
                *lines,
                self.pick(
                    f"$scores = [{scored} for $combo in $all]\n"
                    "«return list($all[np.argmin($scores)])|"
                    "$index = «np.argmin($scores)|$scores.index(min($scores))»\n"
                    "return list($all[$index])»",
                    f"$best = min($all, key=lambda $combo: {scored})\nreturn list($best)",
                    f"return list(min($all, key=lambda $combo: {scored}))",
                ),
            ]
        body, subset = [], "list($combo)"
        if self.chance(0.3):
            subset = self.pick("$combo", "$trial")
            body.append(f"{subset} = list($combo)")
        if self.chance(0.78):
            low, test = self.pick(
                ('«np.inf|float("inf")»', "«$score < $low|$score < $low|$low > $score»"),
                ("None", "$low is None or $score < $low"),
                (rate("[]"), "$score < $low"),
            )
            start = "[]" if "(" in low else "«[]|None»"
            kept, end = self.pick((subset, "$best"), ("$combo", "list($best)"))
            if self.chance(0.12):
                lines.append(f"$best, $low = {start}, {low}")
                update = f"$best, $low = {kept}, $score"
            else:
                lines.append(self.shuffled(f"$low = {low}", f"$best = {start}"))
                update = self.shuffled("$low = $score", f"$best = {kept}")
            body += [
                f"$score = {rate(subset)}",
                self.stray("$combo, $score"),
                "#? «lower is better|keep the best so far|new best»",
                block(f"if {test}:", update),
            ]
        else:
            start, step, end = self.pick(
                (
                    "[]",
                    f"$score = {rate(subset)}\n$scores.append(($score, {subset}))",
                    "«min($scores)[1]|min($scores, key=lambda x: x[0])[1]|sorted($scores)[0][1]»",
                ),
                (
                    "{}",
                    f"$scores[tuple($combo)] = {rate(subset)}",
                    "list(min($scores, key=$scores.get))",
                ),
            )
            lines.append(f"$scores = {start}")
            body.append(step)
        for head in reversed(loops):
            body = [block(head, *body)]
        if "min" in end and self.chance(0.5):
            body.append(f"$best = {end}")
            end = "$best"
        return [
            *lines,
            "#? «try|loop over|check|go through» «every subset|all sizes|all combos»",
            *body,
            self.stray('"done"'),
            f"return {end}",
        ]

    def search(self, rate, each, trial, apply, before=()):
        """The greedy loop. each visits the moves, and trial is the model after a move."""
        item = "$term" if apply else "$trial"
        plan = self.pick("track", "pairs", "array") if self.chance(0.93) else "dict"
        step = [*before]
        if plan == "track":
            start = self.pick("$mark", '«np.inf|float("inf")»')
            step += [
                self.shuffled(f"$low = {start}", "$move = None"),
                each(
                    f"$score = {rate(trial)}",
                    block("if $score < $low:", self.shuffled("$low = $score", f"$move = {item}")),
                ),
            ]
            good, bad = "$low < $mark", "«$low >= $mark|$move is None or $low >= $mark»"
            if start == "$mark":
                good, bad = "$move is not None", "$move is None"
        else:
            key = item if apply else "tuple($trial)"
            start, record, choose = {
                "pairs": (
                    "$scores = []",
                    f"«$score = {rate(trial)}\n$scores.append(($score, {item}))|"
                    f"$scores.append(({rate(trial)}, {item}))»",
                    "«$low, $move = min($scores«|, key=lambda x: x[0]»)|"
                    "$scores.sort()\n$low, $move = $scores[0]»",
                ),
                "array": (
                    "$scores = []",
                    f"$scores.append({rate(trial)})",
                    "$index = «np.argmin($scores)|int(np.argmin($scores))|"
                    "$scores.index(min($scores))»\n"
                    + self.shuffled("$low = $scores[$index]", "$move = $moves[$index]"),
                ),
                "dict": (
                    "$scores = {}",
                    f"$scores[{key}] = {rate(trial)}",
                    "$move = min($scores, key=$scores.get)\n$low = $scores[$move]",
                ),
            }["pairs" if plan == "array" and (apply or not before) else plan]
            gather = start + "\n" + each(record)
            if before and not apply and plan != "dict" and self.chance(0.7):
                entry = rate(trial) if plan == "array" else f"({rate(trial)}, $trial)"
                gather = f"$scores = [{entry} for $trial in $moves]"
            if before and not apply and self.chance(0.75):
                step += ["if «not $moves|len($moves) == 0»:\n    break", gather, choose]
            else:
                step += [gather, "if «not $scores|len($scores) == 0»:\n    break", choose]
            good, bad = "$low < $mark", "$low >= $mark"
        new = "list($move)" if plan == "dict" else "$move"
        update = self.shuffled(apply or f"$now = {new}", "$mark = $low")
        if not apply and self.chance(0.2):
            update = f"$now, $mark = {new}, $low"
        step += [
            self.stray("$move, $low"),
            "#? «stop if|done when|quit once» «nothing improves|no move helps|it gets worse»",
        ]
        return self.pick(
            block("while True:", *step, block(f"if {good}:", update), "else:\n    break"),
            block("while True:", *step, f"if {bad}:\n    «break|break|return $now»", update),
            "$flag = True\n"
            + block(
                "while $flag:", "$flag = False", *step, block(f"if {good}:", update, "$flag = True")
            ),
        )

    def stepwise(self):
        lines = [self.drop_rows()]
        rate = self.scorer(lines)
        forward = self.settle("""direction == «"forward"|"forward"|'forward'»""")
        otherwise = self.settle('«else|else|elif direction == "backward"»:')
        everything = self.settle("«list(terms)|terms.copy()|terms[:]»")
        add = self.settle("«$now + [$term]|$now + [$term]|$now + [$term]|[*$now, $term]»")
        drop = "[$other for $other in $now if $other != $term]"
        absent = "[$term for $term in terms if $term not in $now]"
        dropping = self.pick(
            f"$trial = {drop}",
            f"$trial = {drop}",
            "$trial = «$now.copy()|list($now)»\n$trial.remove($term)",
        )
        first = f"$mark = {rate('$now')}"

        def either(ahead, back):
            return block(f"if {forward}:", ahead) + "\n" + block(otherwise, back)

        def over(head, *setup):
            return lambda *body: block(head, *setup, *body)

        plan = self.pick("moves", "separate", "terms")
        if plan == "separate":
            inline = self.chance(0.3)
            setup, trial = ("", add) if inline else (f"$trial = {add}", "$trial")
            state = self.rng.getstate()
            if self.chance(0.5):
                start = f"$now = []\n$pool = {everything}"
                each = over("for $term in $pool:", setup)
                apply = "$now.append($move)\n$pool.remove($move)"
            else:
                start, apply = "$now = []", "$now.append($move)"
                each = over("for $term in terms:", "if $term in $now:\n    continue", setup)
            ahead = self.search(rate, each, trial, apply)
            self.rng.setstate(state)  # the second loop is a paste of the first, adapted
            self.rng.random()
            back = self.search(
                rate, over("for $term in $now:", dropping), "$trial", "$now.remove($move)"
            )
            return [
                *lines,
                either(f"{start}\n{first}\n{ahead}", f"$now = {everything}\n{first}\n{back}"),
                "return $now",
            ]
        lines += [
            "#? «starting model|step 1|start empty or full|where to begin»",
            self.pick(
                either("$now = []", f"$now = {everything}"),
                f"$now = [] if {forward} else {everything}",
                f'$now = {everything} if direction == "backward" else []',
            ),
            first,
        ]
        if plan == "terms":
            each = over("for $term in $pool:", either(f"$trial = {add}", dropping))
            before = [
                self.pick(
                    either(f"$pool = {absent}", "$pool = «list($now)|$now»"),
                    f"$pool = {absent} if {forward} else «list($now)|$now»",
                )
            ]
            apply = self.pick("", either("$now.append($move)", "$now.remove($move)"))
            if not apply:
                each, before = (
                    over(before[0] + "\nfor $term in $pool:", either(f"$trial = {add}", dropping)),
                    [],
                )
        else:
            moves = self.pick(
                either(
                    f"$moves = [{add} for $term in terms if $term not in $now]",
                    f"$moves = [{drop} for $term in $now]",
                ),
                "$moves = []\n"
                + either(
                    block(
                        "for $term in terms:",
                        block("if $term not in $now:", f"$moves.append({add})"),
                    ),
                    block(
                        "for $term in $now:",
                        f"«$moves.append({drop})|{dropping}\n$moves.append($trial)»",
                    ),
                ),
            )
            if self.chance(0.15):
                call = "$near($now, terms, direction)"
                self.helpers.append(block(f"def {call}:", moves, "return $moves"))
                moves = f"$moves = {call}"
            before = [
                "#? «all|list the|find» «models one move away|possible moves|next steps»",
                moves,
            ]
            each, apply = over("for $trial in $moves:"), ""
        return [
            *lines,
            self.search(rate, each, "$trial", apply, before),
            "return «$now|$now|list($now)»",
        ]


PHRASES = {
    "FWD": "«forward selection|forward search|the forward search|forward stepwise|going forward»",
    "FULL": "«best subset|the exhaustive search|backward selection|best-subset selection|"
    "a search of all 64 models|the backward search»",
    "FOUR": "«species, bill length, bill depth and body mass|body mass, bill depth, bill length "
    "and species|species, bill_length_mm, bill_depth_mm, body_mass_g|species, mass and both "
    "bill measurements|bill depth, bill length, body mass, and species»",
    "TWO": "«body mass and bill depth|mass and depth|these two terms|two predictors|"
    "bill_depth_mm and body_mass_g»",
    "HIGH": "«181.76|181.76|a BIC of 181.76|BIC 181.76|about 182|181.8»",
    "LOW": "«162.15|162.15|a BIC of 162.15|BIC = 162.15|about 162|a score of 162.15»",
    "SHOW": "«prove|show|mean|tell us|imply|establish»",
}
OPENINGS = [
    "«I disagree with|I have doubts about|I can't accept|There are problems with» «all three "
    "claims|these conclusions|this report|each of your points».",
    "«Thanks for the report|The fit looks fine|This is a reasonable start», but «the conclusions "
    "go too far|none of the claims follows|it overstates the results».",
]
GREEDY = [
    "«First, |To start, |»FWD is «greedy|a greedy method|only a heuristic», "
    "«so it|and|which means "
    "it» «can miss|may not find|is not guaranteed to reach|can stop short of» the «best model|"
    "lowest BIC|optimum|best subset».",
    '«You say|You claim|You write that» this is "the best model«| for a penguin\'s sex»"«, but|'
    "; however,» FWD «only looks one step ahead|tries just a few models|never revisits a choice».",
    "«Because|Since|As» FWD «adds|tries|considers» «one term at a time|only single additions|"
    "variables one by one», «it can get stuck|its answer need not be best|it may stop too early».",
    "«This|Your model|The model with TWO» is «not the best|not optimal|only a local optimum», "
    "«just|merely|simply» where FWD «ran out of helpful moves|happened to stop|got stuck».",
]
SCORES = [
    "«Here it|It|In the notebook it|On the penguins it» «stops at|ends at|gets|finished with» "
    "HIGH, «while|but|whereas» FULL «reaches|finds|gets down to|gives» LOW«|, almost 20 lower| on "
    "the same rows».",
    "«Using|Fitting|Keeping only» TWO «gives|scores|leaves us at» HIGH, «compared with|versus|far "
    "worse than|well above» LOW «from|for|under» FULL.",
    "FULL «beats it|does better|wins|improves on it» by «almost 20|nearly 20 points|19.61|a wide "
    "margin» (LOW «vs.|against|instead of|rather than» HIGH).",
]
OMITTED = [
    "«Second, |Also, |Next, |»«leaving out|dropping|not selecting|skipping» «bill length|a term|a "
    "variable» «does not|doesn't|cannot» SHOW «that |»it «has nothing to do with sex|is unrelated "
    "to sex|has no effect|is useless».",
    "Bill length «was left out|was skipped|missed the cut|stayed out» «only |just |»because it "
    "«did not pay its price|could not beat the penalty|didn't lower BIC|added too little» «alone|"
    "on its own|by itself|next to TWO».",
    '«It is wrong|It is a mistake|We have no grounds» to «say|conclude|claim» «bill length "has '
    'nothing to do with sex"|bill length is irrelevant|that length does not matter».',
]
SPECIES = [
    "«In fact|Actually|As the plot shows,» males «have|tend to have|show» longer bills «within "
    "each species|than females of their species|in all three species»«|, so the terms work as a "
    "pair|, which forward never sees».",
    "«It|Length|That measurement» «becomes useful|matters a lot|helps|is informative» «once|when|"
    "after» species is «included|in the model|known|controlled for»«|, since species differ in "
    "bill size|, because 44 mm is long for an Adelie but short for a Chinstrap».",
    "«Adding|Including|Putting in» «it|bill length» «together with|along with|and» species "
    "«lowers|cuts|improves|reduces» «BIC|the score|the criterion» «a lot|by about 20|sharply».",
]
P_VALUES = [
    "«Finally, |Third, |Lastly, |»the «tiny |small |»p-values are «too small|misleading|biased|"
    "over-optimistic» «because|since|as» the «terms|predictors|variables» were «chosen|picked|"
    "selected|kept» «using the same data|for looking strong|on this very sample».",
    "«Tiny|Small|Low|Significant» p-values «don't|do not|cannot» «confirm the search|validate the "
    "choice|SHOW that the search got it right», «as they|since they|because they» «assume a model "
    "fixed in advance|ignore the selection|say nothing about other models».",
    "«As for the p-values, they|The summary table's p-values|Those p-values» «only|just|merely» "
    "«say|suggest|indicate» that TWO «help|are useful|matter here», not that «no better model "
    "exists|nothing is missing|the search worked».",
]
REPORT = [
    "«I would|I'd|We should|Instead I would» «report|use|go with|recommend|present» «the model "
    "with |»FOUR«|, which AIC also picks|, since it has the lowest BIC| (LOW)».",
    "«My choice|The model to report|The better option|What I would report» is «the four-term "
    "model|the best subset|the one backward finds»«:| with| containing» FOUR.",
]
CLOSINGS = [
    "«Ideally we would|We should also|It would be wise to|I would then» «check|test|validate» «it|"
    "the final model|the winner» on «new penguins|held-out data|rows the search never saw».",
    "«Even so|Of course|Still», «another|a different|a fresh» sample «could|might|may» «choose "
    "other terms|give another winner|change the result».",
]


def sentence(options, rng):
    """One sentence from a family of phrasings."""
    text = rng.choice(options)
    text = re.sub(r"\b(" + "|".join(PHRASES) + r")\b", lambda match: PHRASES[match[1]], text)
    text = expand(text, rng, even=True)
    return text[0].upper() + text[1:]


def essay_by(rng):
    """A reply to the colleague, of five to eight sentences and 60 to 130 words."""
    while True:
        plan = [GREEDY, SCORES, OMITTED, P_VALUES]
        if rng.random() < 0.85:
            plan.insert(3, SPECIES)
        plan.insert(2 if rng.random() < 0.2 else len(plan), REPORT)
        if rng.random() < 0.3:
            plan.insert(0, OPENINGS)
        if rng.random() < 0.25:
            plan.append(CLOSINGS)
        text = " ".join(sentence(options, rng) for options in plan)
        if 60 <= len(text.split()) <= 130:
            return text


def answers(rng):
    """One student's independent answers, by question name."""
    student = Student(rng)
    work = {name: student.write(name) for name in SIGNATURES}
    return work | {ESSAY: essay_by(rng)}


DISGUISES = [
    "tmp",
    "out",
    "res",
    "value",
    "thing",
    "items",
    "lst",
    "curr",
    "nxt",
    "found",
    "acc",
    "entry",
    "elem",
    "obj",
    "holder",
    "record",
    "store",
    "answer",
    "picked",
    "attempt",
    "working",
    "frame",
    "tbl",
    "num",
    "total",
    "piece",
    "group",
    "bucket",
    "top",
    "ref",
]
REMARKS = ["main part", "compute it", "check this", "next step", "update", "as in the handout"]


def renamed(source, rng):
    """A copy with locals and helpers renamed, and comments and blank lines changed."""
    nodes = list(ast.walk(ast.parse(source)))
    variables = [node for node in nodes if isinstance(node, ast.Name)]
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    helpers = {f.name for f in functions} & {v.id for v in variables} - set(SIGNATURES)
    own = helpers | {v.id for v in variables if isinstance(v.ctx, ast.Store)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    for function in functions:
        if function.name not in helpers:
            own -= {function.name, *(arg.arg for arg in function.args.args)}
    for node in nodes:
        if isinstance(node, (ast.Global, ast.Nonlocal)):
            own -= set(node.names)
        elif isinstance(node, ast.Call) and getattr(node.func, "id", None) in helpers:
            own -= {keyword.arg for keyword in node.keywords}
    taken, fresh = set(re.findall(r"\w+", source)), {}
    for name in sorted(own):
        new = rng.choice(DISGUISES)
        while new in taken:
            new = rng.choice(["my_", "the_", "new_", ""]) + new + rng.choice(["", "2", "_"])
        taken.add(new)
        fresh[name] = new

    spots = [(v.lineno, v.col_offset, v.id) for v in variables]
    spots += [(n.lineno, n.col_offset, n.arg) for n in nodes if isinstance(n, ast.arg)]
    spots += [(f.lineno, f.col_offset + len("def "), f.name) for f in functions]
    encoded = source.encode().splitlines()
    for row, start, name in sorted(spots, reverse=True):
        if name in fresh:
            line = encoded[row - 1]
            end = start + len(name.encode())
            encoded[row - 1] = line[:start] + fresh[name].encode() + line[end:]
    text = b"\n".join(encoded).decode() + "\n"

    lines = text.split("\n")[:-1]
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        row, column = token.start
        if token.type == tokenize.COMMENT:
            code = lines[row - 1][:column]
            changed = f"{code}# {rng.choice(REMARKS)}"
            lines[row - 1] = changed if rng.random() < 0.4 else code.rstrip() or None
        elif token.type == tokenize.NL and not token.line.strip() and rng.random() < 0.5:
            lines[row - 1] = None
        elif token.type == tokenize.NEWLINE and rng.random() < 0.15:
            lines[row - 1] += rng.choice(["\n", "\n", f"  # {rng.choice(REMARKS)}"])
    return "\n".join(line for line in lines if line is not None) + "\n"


SYNONYMS = dict(
    pair.split(":")
    for pair in [
        "because:since",
        "since:as",
        "while:whereas",
        "but:yet",
        "only:just",
        "tiny:small",
        "small:low",
        "terms:variables",
        "term:variable",
        "report:present",
        "finds:gets",
        "reaches:achieves",
        "almost:nearly",
        "chosen:selected",
        "picked:chosen",
        "show:demonstrate",
        "prove:show",
        "useful:helpful",
        "longer:bigger",
        "model:fit",
        "search:procedure",
        "would:will",
        "data:sample",
        "stops:halts",
        "best:top",
        "lowest:smallest",
        "also:additionally",
        "selection:search",
        "score:value",
    ]
)


def reworded(essay, rng):
    """A pasted essay with a few words changed and one sentence added or dropped."""
    sentences = re.split(r"(?<=[.!?])(?<!vs\.)\s+(?=[A-Z])", essay.strip())
    if len(sentences) > 3 and rng.random() < 0.5:
        del sentences[rng.randrange(len(sentences))]
    elif rng.random() < 0.5:
        sentences.insert(0, sentence(OPENINGS, rng))
    else:
        sentences.append(sentence(CLOSINGS, rng))
    words = " ".join(sentences).split()
    spots = [i for i, word in enumerate(words) if word.rstrip(".,") in SYNONYMS]
    for i in rng.sample(spots, min(len(spots), rng.randint(3, 6))):
        bare = words[i].rstrip(".,")
        words[i] = SYNONYMS[bare] + words[i][len(bare) :]
    return " ".join(words)


def planted_class(size, seed, published):
    """Work by student, and the copies in it: who made each, and whether from the published one."""
    rng = random.Random(seed)
    keys = [f"student-{number:03}" for number in range(size)]
    work = {key: answers(rng) for key in keys}
    long_ones = ["best_subset", "stepwise"]
    copies = [
        (keys[0:2], False, ["aic", "bic", "model_score", *long_ones]),
        (keys[2:4], False, long_ones),
        (keys[4:11], False, long_ones),
        (keys[11:13], False, [ESSAY]),
        (keys[13:14], True, ["stepwise"]),
        (keys[14:15], True, [ESSAY]),
    ]
    for students, is_published, names in copies:
        original = published if is_published else work[students[0]]
        for key in students if is_published else students[1:]:
            for name in names:
                work[key][name] = (reworded if name == ESSAY else renamed)(original[name], rng)
    return work, [(students, is_published) for students, is_published, _ in copies]
