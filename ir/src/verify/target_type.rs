//! Where a target extension type can be.

use super::{Check, Facts};
use crate::{Context, IdMap, TargetUses, Type, TypeKind};

/// For each type, the uses that the target types in it cannot be put to. It is empty for most modules.
pub(super) struct TargetTypes(IdMap<Type, Option<TargetUses>>);

impl TargetTypes {
    pub(super) fn of(ctx: &Context) -> Self {
        let lacking = |ty: Type| Some((ty, ty.as_target(ctx)?.traits(ctx).uses.complement()));
        let mut found = Vec::from_iter(ctx.all_types().filter_map(lacking));
        let (mut lacks, mut holders) = (IdMap::<Type, Option<TargetUses>>::new(), IdMap::<Type, Vec<Type>>::new());
        if !found.is_empty() {
            for ty in ctx.all_types().filter(|ty| ty.is_aggregate(ctx) || ty.is_vector(ctx)) {
                ty.children(ctx).iter().for_each(|&member| holders[member].push(ty));
            }
        }
        while let Some((ty, more)) = found.pop() {
            let all = lacks[ty].map_or(more, |held| held | more);
            if lacks[ty].replace(all) != Some(all) {
                found.extend(holders[ty].iter().map(|&holder| (holder, all)));
            }
        }
        Self(lacks)
    }

    #[inline]
    fn forbid(&self, ty: Type, usage: TargetUses) -> bool {
        self.0[ty].is_some_and(|lacks| lacks.contains(usage))
    }
}

impl Facts<'_> {
    pub(super) fn check_in_variable(&self, ty: Type) -> Check {
        if self.target_types.forbid(ty, TargetUses::GLOBAL) {
            let since = if matches!(ty.kind(self.ctx), TypeKind::Target(_)) { 7 } else { 20 };
            ensure_since!(self.release, since, false, "a variable cannot have type `{}`", ty.display(self.ctx));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn check_on_stack(&self, ty: Type) -> Check {
        let fits = !self.target_types.forbid(ty, TargetUses::LOCAL);
        ensure_since!(self.release, 20, fits, "`{}` cannot be on the stack", ty.display(self.ctx));
        Ok(())
    }

    /// The type of a `phi`, or of a parameter or the result of a function that is no intrinsic.
    #[inline]
    pub(super) fn check_passed(&self, ty: Type) -> Check {
        let fits = !self.target_types.forbid(ty, TargetUses::PASSED) || ty.as_target(self.ctx).is_none();
        ensure_since!(self.release, 22, fits, "only an intrinsic can take or give `{}`", ty.display(self.ctx));
        Ok(())
    }
}
