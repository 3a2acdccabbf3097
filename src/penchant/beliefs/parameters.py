"""Every constant of the belief model. The equations are in docs/design.md."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Parameters:
    """Weights and worths are in units of the noise in one choice."""

    # The prior.
    category_spread: float = 0.9
    """The standard deviation of the weight of a value such as a colour."""
    member_spread: float = 0.85
    """The same for a member of a list."""
    flag_spread: float = 0.6
    """The same for each side of a boolean."""
    label_spread: float = 1.5
    """The same for an option that is only a label."""
    slope_spread: float = 0.55
    """The same for a number, for each standard deviation of its logarithm."""
    common_sense: float = 0.9
    """The expected slope towards a lower price or a higher rating."""
    feature_appeal: float = 0.25
    """The expected weight of a boolean's true side, and the opposite of its false side."""
    none_mean: float = -1.5
    """The expected worth of choosing nothing."""
    none_spread: float = 1.5
    flawless: float = 0.95
    """The chance that an option has no vetoed category, however many attributes it has."""
    veto_rate_weight: float = 6.0
    """How many settled values it takes for the person's own rate of vetoes to count as much."""
    rare_veto: float = 0.05
    """The chance of a veto on a label, a product or a member of a list."""

    # What words and clicks say.
    favourite: float = 3.0
    """The least weight of a favourite value."""
    liked: float = 2.5
    disliked: float = -2.0
    """The greatest weight of a disliked value, should it prove to be no veto."""
    product_scale: float = 3.0
    """How many times as much a favourite product counts as a favourite value."""
    label_scale: float = 1.5
    """The same for a label, which is all that there is to such an option."""
    wanted_slope: float = 1.5
    """The least slope towards an end of a number that they like."""
    told_variance: float = 0.02
    """What is left of the doubt in a weight that they have spoken of."""
    slack: float = 1.5
    """How far a weight may lie outside what they say before the words are a surprise."""
    blur: float = 0.5
    """The standard deviation of that slack."""
    unlisted_rival: float = 0.5
    """The chance that the best of a few listed values also beats one that was not listed."""
    rating_range: float = 2.5
    """The worth that the top of a scale of stars stands for. The bottom is its opposite."""
    slip: float = 0.03
    """The chance that a piece of evidence is a stray click or a misreading."""

    # Change.
    hazard: float = 0.01
    """The chance of a change between two requests of one kind, with no other sign of it."""
    hazard_per_year: float = 0.3
    announced_hazard: float = 0.5
    """The least chance of a change when they say that something has changed."""
    announced_surprise: float = 8.0
    """The least likelihood ratio for an upheaval that such words give."""
    kept_in_change: float = 0.1
    """The share of weights that survive a change."""
    spoken_shift: float = 0.03
    """The chance that only the values which they speak of have changed."""
    announced_shift: float = 0.5
    """The same, when they say in feedback that something has changed."""
    stated_shift: float = 0.9
    """The same, when they speak unprompted, or take back an answer."""
    caution: float = 8.0
    """A sign of their style overrules earlier ones with this power of how sure it is."""
    upheaval: float = 0.004
    """The chance, at each piece of evidence, that many of a person's tastes change together."""
    upheaval_reach: float = 0.8
    """The share of tastes that an upheaval changes."""
    contrary_choices: int = 3
    """How many choices in a row outweigh something that they said before."""

    # Situations.
    request_weight: float = 9.0
    """With the next two, the log odds that two requests are one: a sum of two similarities."""
    options_weight: float = 22.0
    situation_threshold: float = 17.3
    unpaired: float = 0.25
    """How much less alike two lists of labels are for the share of one that has no partner."""
    related: float = 0.8
    """How alike two requests for labels must be to have a taste in common."""
    shared_by_kind: float = 2.0
    """The log odds that requests for one kind of described option share one taste."""
    shared_by_wording: float = -1.0
    """The same for related requests for labels."""
    dissent: float = -5.0
    """A situation that the shared taste predicts this much worse no longer teaches it."""
    renamed: float = 0.4
    """The similarity at which a new label is as likely as not an old one in other words."""
    renamed_spread: float = 0.08
    entailment: float = 0.15
    """What it adds to that similarity if a wish for the old label surely speaks for the new."""
    same_situation: float = 0.42
    """The similarity at which a request is the situation that a claim was confined to."""
    out_of_scope: float = 0.4
    """How sure a claim can be outside the situation that it was made for."""

    # The request.
    veto: float = 1000.0
    """What a vetoed value, or a broken bound, takes from an option's worth."""
    expected_veto: float = 6.0
    """What it takes when options are only put in order."""
    asked_for: float = 200.0
    """What being asked for by name adds."""
    leaning: float = 2.5
    """What a passing word of the request adds."""
    suits: float = 1.5
    """In "the cheapest that suits me", any option whose worth is within this of the best does."""

    # Asking.
    near_enough: float = 0.4
    """A choice whose worth is within this of the best is no mistake."""
    tolerated_risk: float = 0.12
    """The chance of a mistake below which the agent acts without asking."""
    mentioned: float = 0.5
    """The least weight that a person would mention if asked."""
    later_worth: float = 0.08
    """What one bit about a taste is worth for later requests, in right choices."""
    least_gain: float = 0.03
    """What a question must be worth, in right choices, to be asked."""

    # Listing.
    noticeable: float = 1.0
    """The least weight that is called a liking."""
    listed_above: float = 0.7
    """The chance at which an inferred taste or a criterion is listed."""

    # Pooling.
    quorum: int = 5
    vote_step: float = 0.5
    """A person's weight is shared only as a multiple of this."""
    least_reliability: float = 0.45
    """A vote undoes the prior's pull on a weight by no more than the inverse of this."""
    crowd_variance: float = 0.25
    """The share of the variance among votes that is real, and not noise."""
    scepticism: float = 1.5
    """How many times its own noise is taken from what a crowd seems to agree on."""
    least_crowd_variance: float = 0.3
    """The share of the prior's variance that is left however well people agree."""


PARAMETERS = Parameters()
