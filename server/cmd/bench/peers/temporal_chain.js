const { proxyActivities } = require("@temporalio/workflow");

const { step } = proxyActivities({ startToCloseTimeout: "1 minute" });

exports.chain = async (steps) => {
  let total = 0;
  for (let i = 0; i < steps; i++) total = await step(total);
  return total;
};
