"""The methods by which an app tells of what a person said, chose or thought of a turn."""

from collections.abc import Iterable

from penchant.domain.options import Option
from penchant.domain.preferences import Learned
from penchant.domain.turns import Turn
from penchant.pipeline import rank as ranking
from penchant.runtime import arguments
from penchant.runtime.arguments import Context, Options, When
from penchant.runtime.bridge import blocking
from penchant.runtime.engine import Methods
from penchant.runtime.feedback import FIVE_STARS, Stars, feedback_on, own_pick


class Teaching(Methods):
    async def afeedback(
        self,
        user: str,
        turn_id: str,
        text: str | None = None,
        *,
        accepted: bool | None = None,
        preferred: Option | str | None = None,
        rating: float | None = None,
        scale: Stars = FIVE_STARS,
        edited: str | None = None,
        plan: Iterable[str] | None = None,
        event_id: str | None = None,
        at: When = None,
    ) -> Learned:
        """React to a finished turn: in words, with a thumb, with the id of the option wanted,
        with a rating, or with the person's edit of the text or of its plan.

        `scale` is the highest rating, or the lowest and the highest. Later feedback of the same
        form on a turn replaces the earlier.
        """
        async with self._user_lock(user, wait=0):
            record = await self._runner.record(user, turn_id)
            event = feedback_on(
                *self._stamp(at, event_id, user),
                record,
                text,
                accepted=accepted,
                preferred=preferred,
                edited=edited,
                plan=plan,
                rating=rating,
                scale=scale,
            )
            return await self._learn(user, event, at)

    async def apicked(
        self,
        user: str,
        text: str,
        options: Options,
        chosen: Option | str | None,
        *,
        allow_none: bool = False,
        context: Context = None,
        event_id: str | None = None,
        at: When = None,
    ) -> Learned:
        """Learn that the person themselves chose one of `options`, or with `allow_none` none."""
        in_view = await arguments.catalogue(options)
        occasion = arguments.occasion(text, in_view, context, allow_none=allow_none)
        async with self._user_lock(user, wait=0):
            event = own_pick(*self._stamp(at, event_id, user), occasion, chosen)
            return await self._learn(user, event, at)

    async def aobserve(
        self,
        user: str,
        text: str,
        *,
        asked: str | None = None,
        event_id: str | None = None,
        at: When = None,
    ) -> Learned:
        """Learn from what the person said outside a turn, perhaps in reply to what you `asked`."""
        async with self._user_lock(user, wait=0):
            event = arguments.statement(*self._stamp(at, event_id, user), text, asked)
            return await self._learn(user, event, at)

    async def arecord(
        self,
        user: str,
        text: str,
        *,
        options: Options | None = None,
        chosen: Option | str | None = None,
        output: str | None = None,
        context: Context = None,
        event_id: str | None = None,
        at: When = None,
    ) -> Turn:
        """Store a turn that your app carried out, so that it can take feedback."""
        occasion = arguments.occasion(text, options, context, allow_none=False)
        stamp = self._stamp(at, event_id, self._engine.namespace, user)
        turn = arguments.carried_out(*stamp, occasion, chosen, output)
        async with self._user_lock(user, wait=0):
            return await self._runner.shown(user, await ranking.record(self._services, user, turn))

    feedback = blocking(afeedback)
    picked = blocking(apicked)
    observe = blocking(aobserve)
    record = blocking(arecord)
