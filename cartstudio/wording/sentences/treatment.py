"""What cannot be done, or said, about a treatment and its control group."""

from cartstudio.wording.sentences.template import Sentence

SENTENCES: dict[str, Sentence] = {
    "not_random": Sentence(
        "The two groups were not drawn at random, as {column} tells them apart. So the tree only "
        "describes how they differ. If that column was recorded after the treatment, give it "
        "that role."
    ),
    "no_cut_off": Sentence(
        "The two groups were not drawn at random, as {column} tells them apart. So the tree "
        "cannot say what acting would bring, and it has no cut-off and counts no money."
    ),
    "no_such_cut_off": Sentence(
        "With a treatment, a cut-off takes a share of the rows, a number of rows, or the most "
        "profitable ones."
    ),
    "small_arm": Sentence(
        "Each group needs at least {least} rows with an outcome, but the treated group has "
        "{treated} and the control group has {control}."
    ),
    "thin_branch": Sentence(
        "That would leave a branch too small to compare the groups. The half of the rows that "
        "measures it needs at least {least} from each group."
    ),
    "plain_cart_only": Sentence(
        "With a treatment, the tree is grown by the standard method, without class shares, costs "
        "or entropy."
    ),
    "nothing_to_look_for": Sentence(
        "With a treatment there is no class to look for. Say whether you want more of the target "
        "or less (aim)."
    ),
    "no_chances": Sentence(
        "With a treatment, the tree gives the difference between two groups, and no chances."
    ),
    "nothing_to_split": Sentence(
        "No split of this box leaves enough rows of both groups in each branch."
    ),
    "too_few_to_split": Sentence(
        "The best split would not leave enough rows of both groups in each branch."
    ),
    "no_variation": Sentence("Within each group, the rows here all have the same outcome."),
}
