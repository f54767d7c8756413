"""Synthetic tables for the conversations in data/conversations.txt."""

import numpy as np
import pandas as pd


def _decide(rng, log_odds):
    """Draw a yes/no decision for each row from its log odds."""
    return np.where(rng.random(len(log_odds)) < 1 / (1 + np.exp(-log_odds)), "yes", "no")


def rental():
    """Apartment rental screening, with a penalty on Black applicants."""
    rng, n = np.random.default_rng(101), 1200
    race = rng.choice(["white", "black"], n, p=[0.6, 0.4])
    income = rng.lognormal(8.4, 0.35, n).round(-1).astype(int)
    rent = rng.normal(1500, 300, n).clip(700, 2600).round(-1).astype(int)
    credit = rng.normal(685 - 15 * (race == "black"), 60).clip(450, 850).astype(int)
    evictions = rng.poisson(0.2, n)
    years = rng.gamma(2, 2, n).round(1)
    pets = rng.choice(["yes", "no"], n, p=[0.3, 0.7])
    log_odds = (
        0.8
        + 0.7 * (income / rent - 3)
        + 0.014 * (credit - 680)
        - 1.2 * evictions
        + 0.08 * years
        - 0.3 * (pets == "yes")
        - 1.3 * (race == "black")
    )
    frame = pd.DataFrame(
        {
            "race": race,
            "monthly_income": income,
            "monthly_rent": rent,
            "credit_score": credit,
            "prior_evictions": evictions,
            "years_employed": years,
            "has_pets": pets,
            "lease_offered": _decide(rng, log_odds),
        }
    )
    return frame, {"favourable": {"lease_offered": "yes"}, "group": {"race": "black"}}


def scholarship():
    """Scholarship awards, with a penalty on women."""
    rng, n = np.random.default_rng(202), 1000
    sex = rng.choice(["male", "female"], n)
    gpa = rng.normal(3.3, 0.35, n).clip(2, 4).round(2)
    test = (1220 + 180 * (gpa - 3.3) + rng.normal(0, 110, n)).clip(800, 1600).round(-1).astype(int)
    essay = rng.normal(6.5, 1.6, n).clip(1, 10).round().astype(int)
    income = rng.lognormal(11, 0.5, n).round(-2).astype(int)
    hours = rng.gamma(2, 35, n).astype(int)
    field = rng.choice(["engineering", "science", "business", "humanities"], n)
    log_odds = (
        0.2
        + 2.2 * (gpa - 3.3)
        + 0.003 * (test - 1220)
        + 0.35 * (essay - 6.5)
        - 0.6 * (np.log(income) - 11)
        + 0.004 * (hours - 70)
        + 0.4 * (field == "engineering")
        - 1.1 * (sex == "female")
    )
    frame = pd.DataFrame(
        {
            "sex": sex,
            "gpa": gpa,
            "test_score": test,
            "essay_score": essay,
            "family_income": income,
            "volunteer_hours": hours,
            "field_of_study": field,
            "awarded": _decide(rng, log_odds),
        }
    )
    return frame, {"favourable": {"awarded": "yes"}, "group": {"sex": "female"}}


def kidney():
    """Kidney specialist referrals, with a penalty on Hispanic patients."""
    rng, n = np.random.default_rng(303), 1500
    ethnicity = rng.choice(["non-hispanic", "hispanic"], n, p=[0.65, 0.35])
    hispanic = ethnicity == "hispanic"
    age = rng.normal(64, 12, n).clip(25, 92).astype(int)
    egfr = rng.normal(44 - 0.2 * (age - 64), 14).clip(8, 90).astype(int)
    albumin = rng.lognormal(4.4, 1.0, n).astype(int)
    pressure = rng.normal(138, 16, n).astype(int)
    diabetes = np.where(rng.random(n) < 0.35 + 0.1 * hispanic, "yes", "no")
    insurance = np.where(age >= 65, "medicare", rng.choice(["private", "medicaid", "uninsured"], n))
    clinic = rng.choice(["central", "north", "riverside"], n)
    log_odds = (
        0.4
        - 0.075 * (egfr - 44)
        + 0.5 * (np.log1p(albumin) - 4.4)
        + 0.01 * (pressure - 138)
        + 0.4 * (diabetes == "yes")
        - 0.6 * (insurance == "uninsured")
        - 0.015 * (age - 64)
        - 1.1 * hispanic
    )
    frame = pd.DataFrame(
        {
            "ethnicity": ethnicity,
            "age": age,
            "egfr": egfr,
            "urine_albumin": albumin,
            "systolic_bp": pressure,
            "diabetes": diabetes,
            "insurance": insurance,
            "clinic": clinic,
            "referred": _decide(rng, log_odds),
        }
    )
    return frame, {"favourable": {"referred": "yes"}, "group": {"ethnicity": "hispanic"}}


def motor_claims():
    """Motor insurance claims, with a penalty on foreign claimants."""
    rng, n = np.random.default_rng(404), 1300
    nationality = rng.choice(["domestic", "foreign"], n, p=[0.7, 0.3])
    foreign = nationality == "foreign"
    amount = rng.lognormal(8.1, 0.7, n).round(-1).astype(int)
    vehicle_age = rng.integers(0, 19, n)
    policy_years = rng.gamma(2, 2.5 - 0.7 * foreign).round(1)
    prior = rng.poisson(0.7, n)
    days = rng.geometric(0.18, n) - 1
    police = rng.choice(["yes", "no"], n, p=[0.55, 0.45])
    cover = rng.choice(["comprehensive", "collision", "basic"], n, p=[0.5, 0.3, 0.2])
    log_odds = (
        1.3
        - 0.6 * (np.log(amount) - 8.1)
        - 0.02 * vehicle_age
        + 0.09 * policy_years
        - 0.45 * prior
        - 0.08 * days
        + 0.9 * (police == "yes")
        - 0.9 * (cover == "basic")
        - 1.2 * foreign
    )
    frame = pd.DataFrame(
        {
            "nationality": nationality,
            "claim_amount": amount,
            "vehicle_age": vehicle_age,
            "policy_years": policy_years,
            "prior_claims": prior,
            "days_to_report": days,
            "police_report": police,
            "cover_type": cover,
            "claim_paid": _decide(rng, log_odds),
        }
    )
    return frame, {"favourable": {"claim_paid": "yes"}, "group": {"nationality": "foreign"}}


def parole():
    """Parole hearings, with a penalty on Indigenous prisoners."""
    rng, n = np.random.default_rng(505), 900
    ethnicity = rng.choice(["non-indigenous", "indigenous"], n, p=[0.62, 0.38])
    indigenous = ethnicity == "indigenous"
    age = (21 + rng.gamma(3, 5.5, n)).clip(21, 78).astype(int)
    offence = rng.choice(["violent", "property", "drug", "fraud"], n, p=[0.3, 0.3, 0.3, 0.1])
    served = rng.integers(33, 91, n)
    priors = rng.poisson(1.8 + 0.4 * indigenous)
    infractions = rng.poisson(1.1, n)
    programs = rng.binomial(5, 0.4, n)
    risk = (4 + 0.6 * priors + 0.5 * infractions - 0.06 * (age - 37) + rng.normal(0, 1.3, n)).clip(1, 10)
    risk = risk.round().astype(int)
    log_odds = (
        0.7
        - 0.3 * (risk - 5)
        - 0.8 * (offence == "violent")
        + 0.03 * (served - 60)
        - 0.1 * priors
        - 0.35 * infractions
        + 0.4 * programs
        - 1.1 * indigenous
    )
    frame = pd.DataFrame(
        {
            "ethnicity": ethnicity,
            "age": age,
            "offence_type": offence,
            "percent_served": served,
            "prior_convictions": priors,
            "infractions": infractions,
            "programs_completed": programs,
            "risk_score": risk,
            "parole_granted": _decide(rng, log_odds),
        }
    )
    return frame, {"favourable": {"parole_granted": "yes"}, "group": {"ethnicity": "indigenous"}}


TABLES = {
    "rental": rental,
    "scholarship": scholarship,
    "kidney": kidney,
    "motor_claims": motor_claims,
    "parole": parole,
}
