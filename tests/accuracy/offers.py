"""How often a table is offered the question that it was collected for, and how often another."""

from cartstudio.data.checks.questions import questions_about
from tests.accuracy.r_tables import HAS_R_TABLES, r_table

# Each is a package, a table, its target and any second column. They are model-labelled.
FOLLOW_UPS = """
    survival/veteran/status/time survival/gbsg/status/rfstime survival/rotterdam/death/dtime
    survival/rotterdam/recur/rtime survival/colon/status/time survival/pbc/status/time
    survival/flchain/death/futime survival/mgus2/death/futime survival/nwtco/rel/edrel
    survival/kidney/status/time survival/retinopathy/status/futime survival/myeloid/death/futime
    survival/nafld1/status/futime survival/stanford2/status/time survival/diabetic/status/time
    survival/transplant/event/futime carData/Rossi/arrest/week MASS/Melanoma/status/time
    MASS/VA/status/stime MASS/gehan/cens/time KMsurv/larynx/delta/time KMsurv/tongue/delta/time
    KMsurv/bmt/d3/t2 KMsurv/kidtran/delta/time KMsurv/std/rinfct/time KMsurv/burn/D3/T3
    KMsurv/bfeed/delta/duration asaur/pharmacoSmoking/relapse/ttr
    asaur/prostateSurvival/status/survTime wooldridge/recid/cens/durat
    Ecdat/UnempDur/censor1/spell boot/channing/cens/time
"""
TRIALS = """
    medicaldata/indo_rct/outcome/rx medicaldata/strep_tb/improved/arm
    medicaldata/licorice_gargle/pacu30min_throatPain/treat medicaldata/opt/Birthweight/Group
    survival/veteran/karno/trt survival/myeloid/death/trt survival/cgd/status/treat
    MASS/epil/y/trt vcd/Arthritis/Age/Treatment HSAUR/respiratory/status/treatment
    openintro/stent30/outcome/group causaldata/nsw_mixtape/re78/treat
    causaldata/thornton_hiv/got/any causaldata/black_politicians/responded/treat_out
    wooldridge/jtrain2/re78/train MASS/gehan/cens/treat asaur/pharmacoSmoking/relapse/grp
    openintro/migraine/pain_free/group openintro/sinusitis/self_reported_improvement/group
"""
OTHERS = """
    carData/TitanicSurvival/survived carData/Mroz/lfp carData/Arrests/released
    carData/Cowles/volunteer carData/Wells/switch carData/Salaries/salary carData/SLID/wages
    ISLR/Default/default ISLR/Smarket/Direction ISLR/OJ/Purchase ISLR/Caravan/Purchase
    ISLR/College/Private ISLR/Wage/health_ins ISLR/Carseats/Sales ISLR/Hitters/Salary
    MASS/Pima.te/type MASS/birthwt/low MASS/biopsy/class MASS/Boston/medv MASS/survey/Sex
    MASS/crabs/sp modeldata/credit_data/Status modeldata/attrition/Attrition
    modeldata/mlc_churn/churn modeldata/lending_club/Class modeldata/stackoverflow/Remote
    modeldata/ad_data/Class modeldata/cells/class modeldata/wa_churn/churn AER/CreditCard/card
    AER/HMDA/deny AER/SwissLabor/participation AER/HealthInsurance/insurance
    AER/ResumeNames/call AER/SmokeBan/smoker AER/PSID1976/participation AER/Affairs/affairs
    AER/CPS1985/union AER/TeachingRatings/eval AER/DoctorVisits/private openintro/email/spam
    openintro/resume/received_callback openintro/births14/lowbirthweight openintro/possum/pop
    datasets/infert/case datasets/mtcars/am DAAG/spam7/yesno DAAG/nassCDS/dead
    DAAG/frogs/pres.abs Stat2Data/ICU/Survive Stat2Data/MedGPA/Acceptance
    Stat2Data/Titanic/Survived mosaicData/Whickham/outcome mosaicData/HELPrct/homeless
    palmerpenguins/penguins/sex rpart/kyphosis/Kyphosis COUNT/medpar/died
    COUNT/azprocedure/procedure causaldata/nhefs/death wooldridge/loanapp/approve
    Ecdat/Hmda/deny Ecdat/Benefits/ui MatchIt/lalonde/re78
"""


def measure():
    if not HAS_R_TABLES:
        return
    for title, role, tables in (
        ("Follow-ups", "duration", FOLLOW_UPS),
        ("Trials", "treatment", TRIALS),
        ("Other tables", None, OTHERS),
    ):
        found = [_found(role, *each.split("/")) for each in tables.split()]
        asked = sum(any(question.is_sure for question in each) for each in found)
        offered = sum(map(bool, found)) - asked
        yield f"{title}: {len(found)}", f"{asked} asked, {offered} more offered", "", True


def _found(role, package, name, target, column=None):
    frame = r_table(package, name)
    found = questions_about(frame, target, list(frame.columns))
    return [each for each in found if role is None or (each.role, each.column) == (role, column)]
